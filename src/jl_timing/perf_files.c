#include "jl_timing/perf_files.h"

#include "jl_timing/bytes.h"
#include "jl_timing/guest.h"
#include "jl_timing/perf_format.h"

#include <elf.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

typedef struct perf_file {
    const char *format;
    atomic_bool wanted;
    char *path; /* NULL until the file is made */
    int fd;
    dev_t device;
    ino_t inode;
    off_t size;
    pid_t pid;
} perf_file;

static perf_file dump = {.format = "jitdump"}, map = {.format = "map"};
static char *dump_folder;
enum { MOST_SPARE_BYTES = 1 << 16 };
static jlt_buffer spare; /* empty, for the next load */
static void *marker;     /* perf learns of the dump from this executable mapping of it */

/* The ELF header of the file that holds this code, from the linker. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
extern JLT_HIDDEN const Elf32_Ehdr __ehdr_start;

/* The host may change its working folder before its first load. */
static char *anchor(const char *folder) {
    char here[PATH_MAX], *whole;
    if (*folder == '/' || !getcwd(here, sizeof here))
        return strdup(*folder ? folder : ".");
    return asprintf(&whole, "%s%s%s", here, *folder ? "/" : "", folder) < 0 ? NULL : whole;
}

void jlt_perf_configure(const char *formats, const char *folder) {
    for (const char *at = formats; *(at += strspn(at, ", "));) {
        size_t length = strcspn(at, ", ");
        perf_file *file = *at == *dump.format ? &dump : &map;
        if (length == strlen(file->format) && strncmp(at, file->format, length) == 0)
            file->wanted = true;
        else
            jlt_warn("JL_TIMING_PERF names an unknown format, '%.*s': the choices are jitdump and "
                     "map",
                     (int)length, at);
        at += length;
    }
    if (dump.wanted)
        dump_folder = anchor(folder ? folder : "");
}

unsigned jlt_perf_wanted(void) {
    return dump.wanted ? JLT_CODE_LOADS | JLT_CODE_LINES : map.wanted ? JLT_CODE_LOADS : 0;
}

/* perf's own clock with -k 1. The recorder's only follows it roughly, and a test may replace it. */
static uint64_t monotonic_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* A load costs little besides its system calls, so it makes as few as it can. */
static uint32_t thread_id(void) {
    static JLT_THREAD_LOCAL pid_t id, process;
    if (process != dump.pid) {
        id = gettid();
        process = dump.pid;
    }
    return (uint32_t)id;
}

/* Hosts close descriptors that are not theirs, and the number may now be one of their own files. */
static bool is_ours(const perf_file *file) {
    struct stat info;
    return file->path && fstat(file->fd, &info) == 0 && info.st_dev == file->device &&
           info.st_ino == file->inode;
}

static void let_go(perf_file *file) {
    if (is_ours(file))
        close(file->fd);
    free(file->path);
    file->path = NULL;
}

static bool give_up(perf_file *file, const char *path, int error, const char *advice) {
    jlt_warn("cannot write %s: %s; %s", path ? path : file->format, strerror(error), advice);
    file->wanted = false;
    let_go(file);
    return false;
}

/* Writes all of the buffer or none of it, and takes its memory. */
static bool append(perf_file *file, jlt_buffer *buffer) {
    int error = buffer->failed ? ENOMEM : is_ours(file) ? 0 : EBADF;
    size_t done = 0;
    while (!error && done < buffer->size) {
        ssize_t written =
            pwrite(file->fd, buffer->data + done, buffer->size - done, file->size + (off_t)done);
        if (written > 0)
            done += (size_t)written;
        else
            error = written == 0 ? EIO : errno == EINTR ? 0 : errno;
    }
    if (!spare.data && buffer->capacity <= MOST_SPARE_BYTES)
        spare = (jlt_buffer){.data = buffer->data, .capacity = buffer->capacity};
    else
        free(buffer->data);
    if (!error) {
        file->size += (off_t)done;
        return true;
    }
    bool whole = !done || ftruncate(file->fd, file->size) == 0;
    return give_up(file, file->path, error,
                   whole ? "perf will not see later code" : "its last record is cut short");
}

/* The name is easy to foresee and the folder may be shared, so nothing there is written through. */
static bool create(perf_file *file, const char *folder, const char *stem, const char *extension,
                   const char *advice) {
    char *path;
    if (!folder || asprintf(&path, "%s/%s-%d.%s", folder, stem, (int)getpid(), extension) < 0)
        return give_up(file, NULL, ENOMEM, advice);
    unlink(path);
    struct stat info;
    int fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd >= 0 && fd <= STDERR_FILENO) {
        /* The host has closed a standard stream, and may still print to it. */
        int low = fd;
        fd = fcntl(low, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        close(low);
    }
    if (fd < 0 || fstat(fd, &info) != 0) {
        give_up(file, path, errno, advice);
        free(path);
        return false;
    }
    file->path = path;
    file->fd = fd;
    file->device = info.st_dev;
    file->inode = info.st_ino;
    file->size = 0;
    file->pid = getpid();
    return true;
}

static bool dump_is_ready(void) {
    if (!dump.wanted || dump.path)
        return dump.wanted;
    if (!create(&dump, dump_folder, "jit", "dump", "set JITDUMPDIR to another folder"))
        return false;
    jlt_dump_header header = {.magic = JLT_DUMP_MAGIC,
                              .version = JLT_DUMP_VERSION,
                              .size = sizeof header,
                              .elf_machine = __ehdr_start.e_machine,
                              .pid = (uint32_t)dump.pid,
                              .time = monotonic_now()};
    jlt_buffer bytes = {0};
    jlt_put_bytes(&bytes, &header, sizeof header);
    if (!append(&dump, &bytes))
        return false;
    void *mapping = mmap(NULL, sizeof header, PROT_READ | PROT_EXEC, MAP_PRIVATE, dump.fd, 0);
    if (mapping == MAP_FAILED)
        return give_up(&dump, dump.path, errno,
                       "set JITDUMPDIR to a folder that is not mounted noexec");
    marker = mapping;
    return true;
}

static const char *name_of(const jlt_perf_code *code) {
    return *code->subject->subject.instance ? code->subject->subject.instance : "[unnamed code]";
}

static void put_line(jlt_buffer *out, const jlt_perf_code *code, jlt_code_line line) {
    jlt_dump_line entry = {code->address + line.offset, line.line < 0 ? 0 : line.line, 0};
    const char *file = line.file ? line.file : code->subject->subject.file;
    jlt_put_bytes(out, &entry, sizeof entry);
    jlt_put_string(out, *file ? file : "?"); /* an empty name would end DWARF's list of files */
}

/* perf ends the table at its last entry, so one more stands at the end of the code. */
static void put_debug_info(jlt_buffer *out, const jlt_perf_code *code, const jlt_code_line *lines,
                           size_t count, uint64_t time) {
    jlt_dump_debug_info info = {{JLT_DUMP_DEBUG_INFO, 0, time}, code->address, 0};
    jlt_put_bytes(out, &info, sizeof info);
    jlt_code_line last = {.line = code->subject->line};
    for (const jlt_code_line *line = lines; line < lines + count; line++) {
        if (line->offset < last.offset || line->offset >= code->size)
            continue;
        if (line->offset > last.offset) {
            put_line(out, code, last);
            info.count++;
        }
        last = *line;
    }
    put_line(out, code, last);
    last.offset = (uint32_t)code->size;
    put_line(out, code, last);
    info.count += 2;
    info.record.size = (uint32_t)out->size;
    out->failed |= out->size > UINT32_MAX;
    if (!out->failed)
        memcpy(out->data, &info, sizeof info);
}

static void dump_load(const jlt_perf_code *code, const void *bytes, const jlt_code_line *lines,
                      size_t line_count) {
    const char *name = name_of(code);
    jlt_dump_load load = {.record = {JLT_DUMP_LOAD,
                                     (uint32_t)(sizeof load + strlen(name) + 1 + code->size),
                                     monotonic_now()},
                          .pid = (uint32_t)dump.pid,
                          .tid = thread_id(),
                          .mapped_at = code->address,
                          .address = code->address,
                          .size = code->size,
                          .index = code->index};
    jlt_buffer out = spare;
    spare = (jlt_buffer){0};
    if (lines && line_count)
        put_debug_info(&out, code, lines, line_count, load.record.time);
    jlt_put_bytes(&out, &load, sizeof load);
    jlt_put_string(&out, name);
    jlt_put_bytes(&out, bytes, code->size);
    append(&dump, &out);
}

static void map_add(const jlt_perf_code *code) {
    /* perf looks nowhere but in /tmp. */
    if (!map.wanted ||
        (!map.path && !create(&map, "/tmp", "perf", "map", "try JL_TIMING_PERF=jitdump")))
        return;
    char place[48];
    snprintf(place, sizeof place, "%" PRIxPTR " %zx ", code->address, code->size);
    jlt_buffer line = {0};
    jlt_put_bytes(&line, place, strlen(place));
    jlt_put_string(&line, name_of(code));
    for (size_t i = 0; i < line.size; i++)
        line.data[i] = line.data[i] == '\n' ? ' ' : line.data[i] ? line.data[i] : '\n';
    append(&map, &line);
}

static void load(const jlt_perf_code *code, const void *bytes, const jlt_code_line *lines,
                 size_t line_count) {
    if (dump_is_ready())
        dump_load(code, bytes, lines, line_count);
    map_add(code);
}

/* A regular file raises a signal only at a size limit, and asking costs less than masking. */
void jlt_perf_load(const jlt_perf_code *code, const void *bytes, const jlt_code_line *lines,
                   size_t line_count) {
    if (!jlt_perf_wanted())
        return;
    struct rlimit size;
    if (getrlimit(RLIMIT_FSIZE, &size) == 0 && size.rlim_cur == RLIM_INFINITY) {
        int cancel_state;
        pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
        load(code, bytes, lines, line_count);
        pthread_setcancelstate(cancel_state, NULL);
    } else {
        JLT_QUIET_IO();
        load(code, bytes, lines, line_count);
    }
}

void jlt_perf_move(const jlt_perf_code *code, uintptr_t from) {
    if (!jlt_perf_wanted())
        return;
    JLT_QUIET_IO();
    if (dump_is_ready()) {
        jlt_dump_move move = {.record = {JLT_DUMP_MOVE, sizeof move, monotonic_now()},
                              .pid = (uint32_t)dump.pid,
                              .tid = thread_id(),
                              .mapped_at = code->address,
                              .from = from,
                              .to = code->address,
                              .size = code->size,
                              .index = code->index};
        jlt_buffer out = {0};
        jlt_put_bytes(&out, &move, sizeof move);
        append(&dump, &out);
    }
    map_add(code);
}

void jlt_perf_forget(void) {
    JLT_QUIET_IO();
    let_go(&dump);
    let_go(&map);
    if (marker)
        munmap(marker, sizeof(jlt_dump_header));
    marker = NULL;
    free(spare.data);
    spare = (jlt_buffer){0};
}

void jlt_perf_finish(void) {
    JLT_QUIET_IO();
    if (dump.path) {
        jlt_dump_record record = {JLT_DUMP_CLOSE, sizeof record, monotonic_now()};
        jlt_buffer out = {0};
        jlt_put_bytes(&out, &record, sizeof record);
        append(&dump, &out);
    }
    dump.wanted = map.wanted = false;
    jlt_perf_forget();
}
