#include "jl_timing/profile_tail.h"

#include "jl_timing/bytes.h"
#include "jl_timing/jl_timing.h"
#include "jl_timing/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SMALLEST_SLOT = 1024, LARGEST_SLOT = SMALLEST_SLOT << 2 * (JLT_SLOT_SIZES - 1) };

static jlt_file file;
static jlt_buffer unused[JLT_SLOT_SIZES]; /* pointers to slots */

static struct iovec pages_of(void *start, size_t bytes) {
    size_t lead = (uintptr_t)start % (size_t)sysconf(_SC_PAGESIZE);
    return (struct iovec){(char *)start - lead, lead + bytes};
}

/* Real zeros, not a hole: a full disk must fail here, not as SIGBUS in the host's next store. */
static void *grow(void *head, size_t head_bytes, size_t zero_bytes) {
    static char zeros[LARGEST_SLOT];
    off_t start = file.size, lead = start % sysconf(_SC_PAGESIZE);
    struct iovec parts[] = {{head, head_bytes}, {zeros, zero_bytes}};
    int error = jlt_file_append(&file, parts, zero_bytes ? 2 : 1);
    char *mapping = error ? MAP_FAILED
                          : mmap(NULL, (size_t)lead + head_bytes + zero_bytes,
                                 PROT_READ | PROT_WRITE, MAP_SHARED, file.fd, start - lead);
    if (mapping != MAP_FAILED)
        return mapping + lead;
    error = error ? error : errno;
    if (file.size > start && ftruncate(file.fd, start) == 0)
        file.size = start;
    errno = error;
    return NULL;
}

jlt_tail_status *jlt_tail_create(const jlt_file *profile, uint64_t id) {
    char *path = jlt_tail_path(profile->path, id);
    if (!path)
        return NULL;
    int error =
        jlt_file_adopt(&file, open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600), path);
    jlt_tail_status first = {.id = id, .size = (uint64_t)profile->size}, *status = NULL;
    if (!error) {
        jlt_copy_permissions(profile->path, file.fd);
        error = (status = grow(&first, sizeof first, 0)) ? 0 : errno;
    }
    if (error)
        jlt_tail_close(true);
    errno = error;
    return status;
}

void jlt_tail_close(bool remove) {
    for (unsigned size = 0; size < JLT_SLOT_SIZES; size++) {
        jlt_tail_slot **slots = (jlt_tail_slot **)unused[size].data;
        for (size_t i = 0; i < unused[size].size / sizeof(jlt_tail_slot *); i++)
            jlt_slot_drop(slots[i]);
        free(unused[size].data);
        unused[size] = (jlt_buffer){0};
    }
    if (remove && file.path)
        unlink(file.path);
    jlt_file_close(&file);
}

/* Another thread may have been halfway through changing the lists, so they are not freed. */
void jlt_tail_forget(void) {
    memset(unused, 0, sizeof unused);
    jlt_file_close(&file);
}

jlt_tail_slot *jlt_slot_take(unsigned size) {
    jlt_tail_slot *slot;
    if (unused[size].size) {
        unused[size].size -= sizeof(jlt_tail_slot *);
        memcpy((void *)&slot, unused[size].data + unused[size].size, sizeof(jlt_tail_slot *));
        return slot;
    }
    jlt_tail_slot head = {.bytes = (uint32_t)SMALLEST_SLOT << 2 * size, .generation = 1};
    if (!(slot = grow(&head, sizeof head, head.bytes)))
        return NULL;
    struct iovec pages = pages_of(slot, sizeof head + head.bytes);
    madvise(pages.iov_base, pages.iov_len, MADV_DONTFORK);
#ifdef MADV_POPULATE_WRITE
    madvise(pages.iov_base, pages.iov_len, MADV_POPULATE_WRITE); /* or else a fault for each page */
#endif
    return slot;
}

void jlt_slot_assign(jlt_tail_slot *slot, uint32_t thread, uint64_t position) {
    slot->thread = thread;
    slot->position = position;
    __atomic_fetch_add(&slot->generation, 1, __ATOMIC_SEQ_CST);
}

void jlt_slot_clear(jlt_tail_slot *slot) {
    __atomic_fetch_add(&slot->generation, 1, __ATOMIC_SEQ_CST);
    jlt_cpu_fence(); /* a reader that sees a zero, or a later word, sees the new generation too */
    memset(jlt_slot_words(slot), 0, slot->bytes);
}

void jlt_slot_give_back(jlt_tail_slot *slot, unsigned size) {
    jlt_put_bytes(&unused[size], (const void *)&slot, sizeof(jlt_tail_slot *));
    if (unused[size].failed)
        jlt_slot_drop(slot);
}

void jlt_slot_drop(jlt_tail_slot *slot) {
    struct iovec pages = pages_of(slot, sizeof *slot + slot->bytes);
    munmap(pages.iov_base, pages.iov_len);
}
