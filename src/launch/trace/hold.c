/*
 * Starts the command, held until the probes are attached.
 *
 * `bpftrace -c` splits its command at spaces and sets its probes in every process. `bpftrace -p`
 * has neither fault, but it looks for probes only in the files that the process has mapped as code.
 * So the child maps the file with the probes, and waits. The kernel ties a probe to the file and
 * the process: it outlasts the exec, and is set again when the command maps that file.
 */
#include "launch/trace/parts.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

/* Swaps a segment of our own code for an identical copy that belongs to no file. */
static bool detach_segment(int self, uintptr_t base, const ElfW(Phdr) * segment) {
    size_t lead = segment->p_vaddr % (size_t)getpagesize(), size = lead + segment->p_filesz;
    void *code = (void *)(base + segment->p_vaddr - lead);
    void *copy = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return copy != MAP_FAILED &&
           pread(self, copy, size, (off_t)(segment->p_offset - lead)) == (ssize_t)size &&
           mprotect(copy, size, PROT_READ | PROT_EXEC) == 0 &&
           mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, code) != MAP_FAILED;
}

/*
 * jlt has the probes too, and bpftrace before 0.25 would pick either file. The executable is the
 * first object that dl_iterate_phdr visits; this stops there, with 1 for success.
 */
static int hide_own_probes(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size, (void)context;
    int self = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
    if (self < 0)
        return -1;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X) &&
            !detach_segment(self, object->dlpi_addr, segment))
            return -1;
    }
    return 1;
}

static bool show_probes(const char *path) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    return fd >= 0 && mmap(NULL, 1, PROT_READ | PROT_EXEC, MAP_PRIVATE, fd, 0) != MAP_FAILED;
}

static _Noreturn void wait_then_exec(const jlt_tracer_target *target, int gate) {
    if (dl_iterate_phdr(hide_own_probes, NULL) != 1 || !show_probes(target->probes))
        _exit(jlt_launch_error("cannot map %s: %s", target->probes, strerror(errno)));
    char byte = 0;
    if (write(gate, &byte, 1) != 1 || read(gate, &byte, 1) != 1)
        _exit(JLT_LAUNCH_FAILED);
    execvpe(target->program, target->command, target->environment);
    _exit(jlt_launch_error("cannot run %s: %s", target->program, strerror(errno)));
}

int trace_hold(jlt_tracer_target *target, bool stdout_to_stderr, int *gate) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return jlt_launch_error("cannot start %s: %s", target->program, strerror(errno));
    pid_t child = fork();
    if (child == 0) {
        close(ends[0]);
        if (stdout_to_stderr)
            dup2(STDERR_FILENO, STDOUT_FILENO);
        wait_then_exec(target, ends[1]);
    }
    if (child < 0)
        jlt_launch_error("cannot start %s: %s", target->program, strerror(errno));
    else
        target->pid = child;
    close(ends[1]);
    *gate = ends[0];
    char ready;
    return read(*gate, &ready, 1) == 1 ? JLT_LAUNCH_OK : JLT_LAUNCH_FAILED;
}

void trace_release(int gate) {
    send(gate, "", 1, MSG_NOSIGNAL);
}
