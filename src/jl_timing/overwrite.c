#include "jl_timing/overwrite.h"

#include "jl_timing/output.h"
#include "jl_timing/profile_format.h"

#include <elf.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BY(content) (1U << JLT_CONTENT_##content)

typedef struct file_kind {
    const char *name;
    const char *start; /* how its content begins, or NULL */
    const char *glob;  /* what its name looks like, or NULL */
    unsigned replaced_by;
} file_kind;

/* The first that fits decides. */
static const file_kind kinds[] = {
    {"a profile", .start = JLT_PROFILE_MAGIC, .replaced_by = BY(PROFILE)},
    {"an exported trace", .start = "{\"traceEvents\":[{\"ph\":", .replaced_by = ~0U},
    {"precompile statements", .start = JLT_PRECOMPILE_START, .replaced_by = BY(PRECOMPILE)},
    {"a trace", .start = "{\"traceEvents\""},
    {"a database", .glob = "*.@(db|sqlite|sqlite3)", .replaced_by = BY(SQLITE)},
    {"a program", .start = ELFMAG},
    {"a program", .start = "#!"},
    {"a library", .start = "!<arch>\n"},
    {"LLVM IR", .glob = "*.@(ll|bc)", .replaced_by = BY(IR)},
    {"LLVM IR", .start = "BC\xc0\xde", .replaced_by = BY(IR) | BY(OBJECT)},
    {"LLVM IR", .start = "; ModuleID", .replaced_by = BY(IR) | BY(OBJECT)},
    {"a CSV", .glob = "*.csv", .replaced_by = BY(CSV)},
    {"a compressed input", .glob = "*.@(json|csv|jlt).gz"},
    {"a compressed file", .glob = "*.?(t)gz", .replaced_by = BY(GZIP)},
    {"a program", .glob = "@(*.@(jl|c|h|cc|cpp|cxx|hh|hpp|m|mm|rs|py|sh|bt)|Makefile)"},
    {"a budget", .glob = "*.budget"},
};

static const file_kind object = {"an object file", .replaced_by = BY(OBJECT) | BY(IR)};
static const file_kind trace = {.name = "a trace"};

static bool is_object(const char *head) {
    Elf64_Ehdr elf;
    memcpy(&elf, head, sizeof elf);
    return memcmp(elf.e_ident, ELFMAG, SELFMAG) == 0 && elf.e_type == ET_REL;
}

static const file_kind *identify(const char *name, const char *head) {
    if (is_object(head))
        return &object;
    for (const file_kind *kind = kinds; kind < kinds + sizeof kinds / sizeof *kinds; kind++)
        if ((!kind->start || strncmp(head, kind->start, strlen(kind->start)) == 0) &&
            (!kind->glob || fnmatch(kind->glob, name, FNM_EXTMATCH) == 0))
            return kind;
    /* A trace may have been reformatted, or have its keys in another order. */
    bool json = head[strspn(head, "\xef\xbb\xbf \t\r\n")] == '{';
    return json && strstr(head, "\"traceEvents\"") ? &trace : NULL;
}

const char *jlt_overwrite_victim(const char *path, jlt_content content) {
    char head[1024] = "";
    int fd = jlt_path_is_stream(path) ? -1 : open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    bool has_content = read(fd, head, sizeof head - 1) > 0;
    close(fd);
    char *target = has_content ? jlt_path_follow(path) : NULL;
    const file_kind *kind = target ? identify(basename(target), head) : NULL;
    free(target);
    return kind && !(kind->replaced_by >> content & 1) ? kind->name : NULL;
}
