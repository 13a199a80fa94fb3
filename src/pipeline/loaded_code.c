#include "pipeline/loaded_code.h"

#include "pipeline/line_table.h"

#include <link.h>
#include <pthread.h>
#include <string.h>

/* ---- gdb's JIT interface. LLVM defines the two symbols that gdb looks for. ------------------ */

typedef struct gdb_entry {
    struct gdb_entry *next, *previous;
    const char *object;
    uint64_t size;
} gdb_entry;

enum { GDB_REGISTER = 1, GDB_UNREGISTER = 2 };

extern struct {
    uint32_t version, action;
    gdb_entry *relevant, *first;
} gdb_list __asm__("__jit_debug_descriptor");
void gdb_notice(void) __asm__("__jit_debug_register_code");

static void tell_gdb(gdb_entry *entry, uint32_t action) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    if (action == GDB_REGISTER) {
        entry->next = gdb_list.first;
        gdb_list.first = entry;
    } else {
        *(entry->previous ? &entry->previous->next : &gdb_list.first) = entry->next;
    }
    if (entry->next)
        entry->next->previous = action == GDB_REGISTER ? entry : entry->previous;
    gdb_list.relevant = entry;
    gdb_list.action = action;
    gdb_notice();
    pthread_mutex_unlock(&lock);
}

/* ---- Objects ------------------------------------------------------------------------------- */

struct jlt_loaded_code {
    jlt_loaded_code *earlier;
    jlt_code_id id;
    bool announced;
    gdb_entry entry;
    _Alignas(ElfW(Ehdr)) char object[];
};

jlt_loaded_code *jlt_loaded_code_create(LLVMMemoryBufferRef object, jlt_loaded_code *earlier) {
    size_t size = LLVMGetBufferSize(object);
    jlt_loaded_code *code = malloc(sizeof *code + size);
    if (code) {
        *code =
            (jlt_loaded_code){.earlier = earlier, .entry = {.object = code->object, .size = size}};
        memcpy(code->object, LLVMGetBufferStart(object), size);
    }
    return code;
}

static const ElfW(Sym) *
    find_symbol(const char *object, const ElfW(Shdr) * sections, const char *name) {
    const ElfW(Shdr) *table = sections;
    while (table->sh_type != SHT_SYMTAB)
        table++;
    const char *names = object + sections[table->sh_link].sh_offset;
    const ElfW(Sym) *symbols = (const void *)(object + table->sh_offset);
    for (size_t i = 0; i < table->sh_size / sizeof *symbols; i++)
        if (ELF64_ST_TYPE(symbols[i].st_info) == STT_FUNC &&
            strcmp(names + symbols[i].st_name, name) == 0)
            return &symbols[i];
    return NULL;
}

void jlt_loaded_code_announce(jlt_loaded_code *code, const char *symbol, const void *address,
                              jlt_subject subject) {
    const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)code->object;
    ElfW(Shdr) *sections = (ElfW(Shdr) *)(code->object + header->e_shoff);
    const ElfW(Sym) *function = find_symbol(code->object, sections, symbol);
    if (!function)
        return;
    ElfW(Shdr) *text = &sections[function->st_shndx];
    const char *start = (const char *)address - function->st_value;
    if (jlt_code_wanted())
        code->id =
            jlt_code_load_with_lines(subject, start, text->sh_size, code->object, code->entry.size);
    text->sh_addr = (uintptr_t)start;
    tell_gdb(&code->entry, GDB_REGISTER);
    code->announced = true;
}

void jlt_loaded_code_free(jlt_loaded_code *code) {
    while (code) {
        jlt_loaded_code *earlier = code->earlier;
        jlt_code_unload(code->id);
        if (code->announced)
            tell_gdb(&code->entry, GDB_UNREGISTER);
        free(code);
        code = earlier;
    }
}
