/* Which file has the probes, and what environment the command gets. */
#include "launch/trace/parts.h"

#include "launch/preload.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WHY_NO_PROBES                                                                              \
    (JLT_WITH_DTRACE ? "it needs libjl_timing, built with WITH_DTRACE=1"                           \
                     : "this build of jl_timing has WITH_DTRACE=0, which leaves them out")

enum { NOTE_STAPSDT = 3 };

typedef struct elf_facts {
    bool has_probes;
    char loader[PATH_MAX]; /* empty if it names none */
} elf_facts;

/* A probe's note holds three addresses, then the names of the provider and of the probe. */
static bool notes_have_probes(Elf *elf, Elf_Data *notes) {
    static const char provider[] = "julia";
    size_t skip = 3 * gelf_fsize(elf, ELF_T_ADDR, 1, EV_CURRENT), name, body;
    GElf_Nhdr note;
    for (size_t at = 0; (at = gelf_getnote(notes, at, &note, &name, &body));)
        if (note.n_type == NOTE_STAPSDT && note.n_descsz >= skip + sizeof provider &&
            memcmp((char *)notes->d_buf + body + skip, provider, sizeof provider) == 0)
            return true;
    return false;
}

/* A file that is unreadable or not ELF has neither probes nor a loader. */
static elf_facts read_elf(const char *path) {
    elf_facts facts = {0};
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return facts;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ, NULL);
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_NOTE)
            facts.has_probes |= notes_have_probes(elf, elf_getdata(section, NULL));
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type == PT_INTERP && segment.p_filesz < sizeof facts.loader &&
            pread(fd, facts.loader, segment.p_filesz, (off_t)segment.p_offset) < 0)
            break;
    elf_end(elf);
    close(fd);
    return facts;
}

/* bpftrace builds a probe's full name from the real path, and then splits it at colons. */
static int check_path(const char *path) {
    char real[PATH_MAX];
    if (realpath(path, real))
        path = real;
    return strchr(path, ':')
               ? jlt_launch_error("bpftrace cannot attach to a path with a colon: %s", path)
               : JLT_LAUNCH_OK;
}

int jlt_tracer_target_of_process(jlt_tracer_target *target, pid_t pid) {
    *target = (jlt_tracer_target){.pid = pid};
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "/proc/%d/maps", pid);
    FILE *maps = fopen(path, "re");
    if (!maps)
        return errno == ENOENT
                   ? jlt_launch_error("no such process: %d", pid)
                   : jlt_launch_error("cannot look into process %d: %s; tracing needs root", pid,
                                      strerror(errno));

    bool deleted = false;
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, maps) > 0) {
        /* ADDRESSES r-xp OFFSET DEVICE INODE PATH */
        char *file = strchr(line, '/'), executable;
        if (!file || sscanf(line, "%*s %*2c%c", &executable) != 1 || executable != 'x')
            continue;
        *strchrnul(file, '\n') = '\0';
        deleted |= strstr(file, " (deleted)") != NULL;
        snprintf(path, sizeof path, "/proc/%d/root%s", pid, file);
        if (strcmp(file, target->probes) == 0 || !read_elf(path).has_probes)
            continue;
        if (*target->probes)
            jlt_launch_error(
                "warning: %s and %s both have the probes, and bpftrace may follow only one",
                target->probes, file);
        snprintf(target->probes, sizeof target->probes, "%s", file);
    }
    free(line);
    fclose(maps);
    if (*target->probes)
        return check_path(target->probes);
    return jlt_launch_error("process %d has no julia probes: %s", pid,
                            deleted ? "some of its code was deleted or rebuilt after it started"
                                    : WHY_NO_PROBES);
}

/* The result always has a slash. */
static int find_program(const char *name, char program[PATH_MAX]) {
    errno = EACCES;
    if (trace_child_find(name, program))
        return JLT_LAUNCH_OK;
    return jlt_launch_error("cannot run %s: %s", name,
                            strchr(name, '/') ? strerror(errno) : "command not found");
}

/*
 * Reads "\tNAME => PATH (ADDRESS)" and "\tPATH (ADDRESS)", and keeps the first with probes. Returns
 * whether they are those of a program that we have hooks for.
 */
static bool choose_library(char *list, char probes[PATH_MAX]) {
    bool has_hooks = false;
    for (char *line; (line = strsep(&list, "\n")) && *line;) {
        char *arrow = strstr(line, " => "), *address = strrchr(line, '(');
        char *path = arrow ? arrow + strlen(" => ") : line + 1;
        if (*probes || !address || address <= path)
            continue;
        address[-1] = '\0';
        has_hooks |= trace_starts_with(basename(path), "libjulia.so") ||
                     trace_starts_with(basename(path), "libclang-cpp.so");
        if (read_elf(path).has_probes)
            snprintf(probes, PATH_MAX, "%s", path);
    }
    return has_hooks;
}

/*
 * Only the program's own loader knows where run paths, LD_PRELOAD and the rest will lead. Sets
 * *has_hooks if the program is Julia or clang.
 */
static int search_libraries(jlt_tracer_target *target, char *loader, double timeout,
                            bool *has_hooks) {
    char program[PATH_MAX]; /* $ORIGIN is where the program really is */
    char *arguments[] = {loader, (char *)"--list", program, NULL}, *list = NULL;
    int error = realpath(target->program, program)
                    ? trace_child_capture(arguments, target->environment, timeout, &list)
                    : errno;
    if (error)
        return jlt_launch_error("cannot list the libraries of %s: %s", target->program,
                                error == ETIMEDOUT ? "its loader outlasted --attach-timeout"
                                                   : strerror(error));
    *has_hooks |= choose_library(list, target->probes);
    free(list);
    return JLT_LAUNCH_OK;
}

/* A stock program has no probes until the stub brings in the library that `jlt record` uses. */
static int add_probes_by_hooks(jlt_tracer_target *target) {
    char stub[PATH_MAX];
    if (!jlt_library_path(JLT_PRELOAD_STUB, stub))
        return jlt_launch_error("cannot trace it without %s: %s", stub, strerror(errno));
    if (!jlt_library_path(JLT_HOOKS_LIBRARY, target->probes))
        return jlt_launch_error("cannot trace it without %s: %s", target->probes, strerror(errno));
    if (!read_elf(target->probes).has_probes)
        return jlt_launch_error("%s has no julia probes: %s", target->probes, WHY_NO_PROBES);
    int status = jlt_preload_add(stub);
    target->environment = environ;
    return status == JLT_LAUNCH_OK ? check_path(target->probes) : status;
}

int jlt_tracer_target_of_command(jlt_tracer_target *target, char **command, const char *probes,
                                 double timeout) {
    *target = (jlt_tracer_target){.command = command, .environment = environ};
    if (find_program(command[0], target->program) != JLT_LAUNCH_OK)
        return JLT_LAUNCH_FAILED;
    if (probes && access(probes, R_OK) != 0)
        return jlt_launch_error("cannot read %s: %s", probes, strerror(errno));

    const char *first = probes ? probes : target->program;
    elf_facts facts = read_elf(first);
    /* A launcher such as juliaup's or rustup's links neither, but execs the real program. */
    bool has_hooks = !probes && (trace_starts_with(basename(target->program), "julia") ||
                                 strcmp(basename(target->program), "rustc") == 0);
    if (facts.has_probes)
        snprintf(target->probes, sizeof target->probes, "%s", first);
    else if (*facts.loader && !probes &&
             search_libraries(target, facts.loader, timeout, &has_hooks) != JLT_LAUNCH_OK)
        return JLT_LAUNCH_FAILED;
    if (*target->probes)
        return check_path(target->probes);
    if (has_hooks)
        return add_probes_by_hooks(target);
    return jlt_launch_error("%s has no julia probes: %s%s", first, WHY_NO_PROBES,
                            probes ? "" : ". If it gets them by dlopen or exec, use --probes FILE");
}
