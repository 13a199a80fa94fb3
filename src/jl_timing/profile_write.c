#include "jl_timing/profile_write.h"

#include "jl_timing/clock.h"
#include "jl_timing/jl_timing.h"
#include "jl_timing/output.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

enum { DEFAULT_LIMIT = 256 << 20, SMALLEST_CHUNK = 256, LARGEST_CHUNK = 256 << 10 };
enum { SMALLEST_BUNDLE = 8 << 10, LARGEST_BUNDLE = 64 << 10 };
enum { CHUNK_HEAD_BYTES = sizeof(jlt_record_header) + sizeof(uint32_t) };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool is_open;
static atomic_int failure;
static _Atomic uint64_t limit = DEFAULT_LIMIT;

static struct {
    char *path; /* NULL when there is no file */
    int fd;
    dev_t device;
    ino_t inode;
    off_t size;
    uint64_t timeline_bytes;
} file;

/* Notes are stored in a mapped record, since a write each would cost more than making them. */
static struct bundle {
    jlt_chunk chunk;
    uint32_t *cursor;
    size_t demand; /* bytes of notes since the last reset: a bundle is never larger */
} bundle;

bool jlt_profile_is_open(void) {
    return is_open;
}

bool jlt_profile_has_failed(void) {
    return failure;
}

void jlt_profile_set_limit(uint64_t bytes) {
    limit = bytes;
}

/* Hosts close descriptors that are not theirs, and the number may now be one of their own files. */
static int check_descriptor(void) {
    struct stat info;
    if (fstat(file.fd, &info) != 0 || info.st_dev != file.device || info.st_ino != file.inode)
        return EBADF;
    return info.st_size < file.size ? ESTALE : 0;
}

/* A later record could refer to one that is missing, so the first failure is the end. */
static bool fail(int error) {
    if (atomic_exchange(&is_open, false)) {
        failure = error;
        jlt_warn("cannot write %s: %s; the profile ends here", file.path, strerror(error));
    }
    return false;
}

static bool write_parts(struct iovec *parts, int count) {
    if (!is_open)
        return false;
    JLT_QUIET_IO();
    int error = check_descriptor();
    while (count && !error) {
        ssize_t written = pwritev(file.fd, parts, count, file.size);
        if (written <= 0) {
            error = written == 0 ? EIO : errno == EINTR ? 0 : errno;
            continue;
        }
        file.size += written;
        for (; count && (size_t)written >= parts->iov_len; parts++, count--)
            written -= (ssize_t)parts->iov_len;
        if (count)
            *parts =
                (struct iovec){(char *)parts->iov_base + written, parts->iov_len - (size_t)written};
    }
    return !error || fail(error);
}

/* Real zeros, not a hole: a full disk must fail here, not as SIGBUS in the host's next store. */
static bool write_zeros(void *head, size_t head_bytes, size_t bytes) {
    static char zeros[LARGEST_CHUNK];
    return write_parts((struct iovec[]){{head, head_bytes}, {zeros, bytes}}, 2);
}

static size_t page_offset(uint64_t address) {
    return address % (size_t)sysconf(_SC_PAGESIZE);
}

static bool map_tail(jlt_chunk *chunk, size_t bytes) {
    off_t start = file.size - (off_t)bytes;
    size_t lead = page_offset((uint64_t)start);
    char *mapping =
        mmap(NULL, lead + bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file.fd, start - (off_t)lead);
    if (mapping == MAP_FAILED)
        return false;
    *chunk = (jlt_chunk){(uint32_t *)(mapping + lead), (uint32_t *)(mapping + lead + bytes)};
    return true;
}

static struct iovec pages_of(const jlt_chunk *chunk) {
    char *first = (char *)chunk->begin - page_offset((uintptr_t)chunk->begin);
    return (struct iovec){first, (size_t)((char *)chunk->end - first)};
}

static void make_ready(const jlt_chunk *chunk) {
    struct iovec pages = pages_of(chunk);
    madvise(pages.iov_base, pages.iov_len, MADV_DONTFORK);
#ifdef MADV_POPULATE_WRITE
    madvise(pages.iov_base, pages.iov_len, MADV_POPULATE_WRITE); /* or else a fault for each page */
#endif
}

void jlt_chunk_unmap(jlt_chunk *chunk) {
    if (chunk->begin) {
        struct iovec pages = pages_of(chunk);
        munmap(pages.iov_base, pages.iov_len);
    }
    *chunk = (jlt_chunk){0};
}

static void end_bundles(void) {
    jlt_chunk_unmap(&bundle.chunk);
    bundle.demand = 0;
}

/* Ends a bundle that the note does not fit, so that notes keep their order either way. */
static bool find_room_for_note(size_t size) {
    bundle.demand += size;
    if (bundle.chunk.begin && size / 4 <= (size_t)(bundle.chunk.end - bundle.cursor))
        return true;
    jlt_chunk_unmap(&bundle.chunk);
    size_t bytes = bundle.demand < LARGEST_BUNDLE ? bundle.demand : LARGEST_BUNDLE;
    if (bytes < SMALLEST_BUNDLE || size > bytes / 4)
        return false;
    jlt_record_header head = {(uint32_t)bytes, JLT_RECORD_BUNDLE};
    if (!write_zeros(&head, sizeof head, bytes) || !map_tail(&bundle.chunk, bytes)) {
        end_bundles();
        return false;
    }
    make_ready(&bundle.chunk);
    bundle.cursor = bundle.chunk.begin;
    return true;
}

static bool write_record(jlt_record_header header, jlt_buffer *record) {
    /* Nothing that comes later may lie before these. */
    if (header.type == JLT_RECORD_RESET || header.type == JLT_RECORD_END)
        end_bundles();
    if (!is_open || !jlt_record_is_note(header.type) || !find_room_for_note(record->size)) {
        memcpy(record->data, &header, sizeof header);
        return write_parts(&(struct iovec){record->data, record->size}, 1);
    }
    /* The type comes last: until then a reader takes the bundle to end here. */
    memcpy(bundle.cursor + 2, record->data + sizeof header, header.length);
    bundle.cursor[0] = header.length;
    __atomic_store_n(&bundle.cursor[1], header.type, __ATOMIC_RELEASE);
    bundle.cursor += record->size / 4;
    return true;
}

jlt_buffer jlt_record_begin(jlt_record_type type) {
    jlt_buffer record = {0};
    jlt_put_bytes(&record, &(jlt_record_header){.type = type}, sizeof(jlt_record_header));
    return record;
}

bool jlt_record_append(jlt_buffer *record) {
    jlt_put_bytes(record, "\0\0\0", -record->size % 4);
    size_t length = record->size - sizeof(jlt_record_header);
    bool written;
    pthread_mutex_lock(&lock);
    if (record->failed || length > UINT32_MAX) {
        written = fail(ENOMEM);
    } else {
        uint32_t type = ((jlt_record_header *)record->data)->type;
        written = write_record((jlt_record_header){(uint32_t)length, type}, record);
    }
    pthread_mutex_unlock(&lock);
    free(record->data);
    return written;
}

void jlt_profile_write_name(jlt_name_kind kind, uint32_t id, const jlt_name *name) {
    if (!is_open)
        return;
    jlt_buffer record = jlt_record_begin(JLT_RECORD_NAME);
    jlt_put_varint(&record, kind);
    jlt_put_varint(&record, id);
    jlt_put_varint(&record, (uint64_t)name->line);
    for (int i = 0; i < JLT_NAME_PARTS; i++)
        jlt_put_string(&record, name->parts[i]);
    jlt_record_append(&record);
}

bool jlt_chunk_map(jlt_chunk *chunk, uint32_t thread, size_t bytes) {
    pthread_mutex_lock(&lock);
    uint64_t cap = limit, room = cap > file.timeline_bytes ? cap - file.timeline_bytes : 0;
    /* Chunks that end on a multiple of their size let the kernel use a few large pages for each. */
    if (bytes >= LARGEST_CHUNK / 2)
        bytes = LARGEST_CHUNK - ((size_t)file.size + CHUNK_HEAD_BYTES) % (LARGEST_CHUNK / 2);
    bytes = bytes < room ? bytes : room & ~(uint64_t)3;
    uint32_t head[] = {(uint32_t)(sizeof thread + bytes), JLT_RECORD_EVENTS, thread};
    bool mapped = false;
    if (bytes >= SMALLEST_CHUNK && write_zeros(head, sizeof head, bytes)) {
        file.timeline_bytes += bytes;
        mapped = map_tail(chunk, bytes);
    }
    pthread_mutex_unlock(&lock);
    if (mapped)
        make_ready(chunk);
    return mapped;
}

/* A writer holds a lock on its profile for as long as it lives. */
bool jlt_profile_has_writer(int fd) {
    if (flock(fd, LOCK_SH | LOCK_NB) != 0)
        return errno == EWOULDBLOCK;
    flock(fd, LOCK_UN);
    return false;
}

bool jlt_profile_is_being_written(const char *path) {
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool locked = jlt_profile_has_writer(fd);
    close(fd);
    return locked;
}

/* An old file is replaced, never truncated: whoever has it mapped would get SIGBUS. */
static int create_file(const char *path) {
    jlt_output output;
    int error = jlt_output_open(&output, path);
    if (error)
        return error;
    if (!output.scratch)
        return jlt_output_close(&output, ESPIPE);
    jlt_profile_header header = {.version = JLT_PROFILE_VERSION};
    memcpy(header.magic, JLT_PROFILE_MAGIC, sizeof header.magic);
    fwrite(&header, sizeof header, 1, output.stream);
    struct stat info;
    int fd = fcntl(fileno(output.stream), F_DUPFD_CLOEXEC, 3);
    if (fd < 0)
        return jlt_output_close(&output, errno);
    flock(fd, LOCK_EX | LOCK_NB);
    error = jlt_output_close(&output, fstat(fd, &info) == 0 ? 0 : errno);
    if (error) {
        close(fd);
        return error;
    }
    file.fd = fd;
    file.device = info.st_dev;
    file.inode = info.st_ino;
    file.size = sizeof header;
    file.timeline_bytes = 0;
    return 0;
}

static void write_process(void) {
    jlt_buffer record = jlt_record_begin(JLT_RECORD_PROCESS);
    jlt_put_varint(&record, (uint64_t)getpid());
    jlt_put_varint(&record, (uint64_t)getppid());
    jlt_put_varint(&record, jlt_now());
    jlt_put_varint(&record, jlt_date_now());
    jlt_record_append(&record);
}

int jlt_profile_create(const char *pattern, bool apart, const jlt_names *names) {
    JLT_QUIET_IO();
    jlt_profile_close();
    char *path = jlt_pattern_expand(pattern, apart);
    if (path && jlt_profile_is_being_written(path)) {
        free(path);
        path = jlt_pattern_expand(pattern, true);
    }
    pthread_mutex_lock(&lock);
    int error = path ? create_file(path) : ENOMEM;
    file.path = error ? NULL : path;
    is_open = !error;
    pthread_mutex_unlock(&lock);
    if (error) {
        jlt_warn("cannot write %s: %s", path ? path : pattern,
                 error == ESPIPE ? "a profile must be a regular file" : strerror(error));
        free(path);
        return failure = error;
    }
    write_process();
    for (jlt_name_kind kind = 0; kind < JLT_NAME_KINDS; kind++)
        for (uint32_t id = 1; id <= jlt_name_count(&names->of[kind]); id++)
            jlt_profile_write_name(kind, id, jlt_name_get(&names->of[kind], id));
    return failure;
}

int jlt_profile_close(void) {
    JLT_QUIET_IO();
    pthread_mutex_lock(&lock);
    end_bundles();
    if (file.path && check_descriptor() != EBADF)
        close(file.fd);
    free(file.path);
    file.path = NULL;
    is_open = false;
    int error = atomic_exchange(&failure, 0);
    pthread_mutex_unlock(&lock);
    return error;
}

void jlt_profile_forget(void) {
    pthread_mutex_init(&lock, NULL);
    bundle = (struct bundle){0}; /* a child does not inherit the mapping */
    jlt_profile_close();
}
