#include "annotate/library_code.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_INSTRUCTION = 16 };

void jlt_library_close(jlt_library *library) {
    elf_end(library->elf);
    jlt_map_clear(&library->sizes);
    *library = (jlt_library){0};
}

/* A size that finds no room is only one more that is not known. */
static void note_sizes(jlt_library *library, Elf_Data *table) {
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(table, i, &symbol); i++) {
        jlt_count *size = GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size
                              ? jlt_counts_at(&library->sizes, symbol.st_value)
                              : NULL;
        if (size)
            size->count = symbol.st_size;
    }
}

static bool is_later(struct timespec a, struct timespec b) {
    return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

static const char *open_library(jlt_library *library, const char *path, struct timespec recorded) {
    jlt_library_close(library);
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return errno == ENOENT ? "its file is gone" : "its file cannot be read";
    struct stat info;
    bool regular = fstat(fd, &info) == 0 && S_ISREG(info.st_mode);
    bool changed = regular && is_later(info.st_mtim, recorded);
    elf_version(EV_CURRENT);
    library->elf = regular && !changed ? elf_begin(fd, ELF_C_READ_MMAP, NULL) : NULL;
    if (library->elf)
        elf_cntl(library->elf, ELF_C_FDREAD);
    close(fd);
    if (!library->elf)
        return changed ? "its file has changed since the recording" : "its file cannot be read";
    library->path = path;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(library->elf, section));)
        if (gelf_getshdr(section, &header) &&
            (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM))
            note_sizes(library, elf_getdata(section, NULL));
    return NULL;
}

static uint64_t address_of(Elf *elf, uint64_t offset) {
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD && offset - segment.p_offset < segment.p_filesz)
            return offset - segment.p_offset + segment.p_vaddr;
    return offset;
}

const char *jlt_library_code(jlt_library *library, const jlt_samples *samples,
                             const jlt_sampled_symbol *symbol, jlt_machine_code *code) {
    const char *fault = library->path && strcmp(library->path, symbol->library) == 0
                            ? NULL
                            : open_library(library, symbol->library, samples->written);
    if (fault)
        return fault;
    GElf_Ehdr header;
    size_t file_size;
    const char *file = elf_rawfile(library->elf, &file_size);
    uint64_t last_hit = (uint32_t)symbol->hits[symbol->hit_count - 1].key;
    if (!file || !gelf_getehdr(library->elf, &header) || symbol->file_offset >= file_size ||
        last_hit >= file_size - symbol->file_offset)
        return "its file is not the one that was recorded";
    *code = (jlt_machine_code){.bytes = (const uint8_t *)file + symbol->file_offset,
                               .address = address_of(library->elf, symbol->file_offset),
                               .elf_machine = header.e_machine};
    /* perf also finds names in separate debug files. */
    const jlt_count *size = jlt_counts_find(&library->sizes, code->address);
    code->open_ended = !size || size->count <= last_hit;
    code->size = code->open_ended ? last_hit + LONGEST_INSTRUCTION : size->count;
    if (code->size > file_size - symbol->file_offset)
        code->size = file_size - symbol->file_offset;
    return NULL;
}
