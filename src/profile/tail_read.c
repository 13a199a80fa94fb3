/*
 * Turns a tail file into the records that its profile lacks.
 *
 * A live host moves words from its slots to the profile at any moment. So the slots are copied
 * first, and the profile's size is taken second. Then whatever has left a slot is in the profile,
 * and each slot's position says which of its words are there too.
 */
#include "jl_timing/output.h"
#include "jl_timing/profile_file.h"
#include "jl_timing/records.h"
#include "profile/source.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct slot_copy {
    uint32_t thread;
    uint64_t position;
    uint64_t saved;      /* how many of the thread's words the profile has */
    size_t start, count; /* its words, among those of all slots */
} slot_copy;

typedef struct tail {
    int fd;
    jlt_tail_status status;
    jlt_buffer slots, words;
} tail;

static bool open_beside(tail *t, const char *path, uint64_t id) {
    char *name = path ? jlt_tail_path(path, id) : NULL;
    struct stat info;
    t->fd = name ? open(name, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC) : -1;
    free(name);
    if (t->fd < 0)
        return false;
    if (fstat(t->fd, &info) == 0 && S_ISREG(info.st_mode) &&
        pread(t->fd, &t->status, sizeof t->status, 0) == sizeof t->status && t->status.id == id)
        return true;
    close(t->fd);
    return false;
}

/* The two may have moved together, or the profile alone. */
static bool open_tail(tail *t, const jlt_source *source, const char *path) {
    char *target = path ? jlt_path_follow(path) : NULL;
    bool found =
        open_beside(t, target, source->head.id) || open_beside(t, source->folder, source->head.id);
    free(target);
    return found;
}

static size_t count_events(const uint32_t *words, size_t room) {
    size_t count = 0;
    while (count < room && words[count])
        count++;
    return count;
}

static size_t count_notes(const uint32_t *words, size_t room) {
    size_t count = 0;
    while (room - count > 2 && words[count] && words[count + 1] &&
           words[count] / 4 <= room - count - 2)
        count += 2 + words[count] / 4;
    return count;
}

/* The writer may be running, so no load of one reading may overtake the reading before. */
static bool read_in_turn(const tail *t, void *to, size_t size, off_t at) {
    jlt_cpu_fence();
    return pread(t->fd, to, size, at) == (ssize_t)size;
}

/* What was finished at the first reading is whole at the second. */
static void copy_slot(tail *t, const jlt_tail_slot *slot, off_t at, uint32_t *words) {
    off_t first = at + (off_t)sizeof *slot;
    if (slot->generation % 2 || !read_in_turn(t, words, slot->bytes, first))
        return;
    size_t count = (slot->thread ? count_events : count_notes)(words, slot->bytes / 4);
    jlt_tail_slot after;
    if (!read_in_turn(t, words, 4 * count, first) || !read_in_turn(t, &after, sizeof after, at) ||
        memcmp(&after, slot, sizeof after) != 0)
        return;
    slot_copy copy = {slot->thread, slot->position, 0, t->words.size / 4, count};
    jlt_put_bytes(&t->slots, &copy, sizeof copy);
    jlt_put_bytes(&t->words, words, 4 * count);
}

static int by_thread(const void *a, const void *b) {
    const slot_copy *x = a, *y = b;
    return (x->thread > y->thread) - (x->thread < y->thread);
}

/* A thread that changed slots meanwhile can have two. The later one comes first. */
static int by_thread_and_position(const void *a, const void *b) {
    const slot_copy *x = a, *y = b;
    return by_thread(a, b) ?: (x->position < y->position) - (x->position > y->position);
}

static bool copy_slots(tail *t) {
    uint32_t *words = malloc(JLT_MOST_COMPRESSED_BYTES);
    jlt_tail_slot slot;
    for (off_t at = sizeof t->status;
         words && pread(t->fd, &slot, sizeof slot, at) == sizeof slot && slot.bytes &&
         slot.bytes <= JLT_MOST_COMPRESSED_BYTES;
         at += (off_t)sizeof slot + slot.bytes)
        copy_slot(t, &slot, at, words);
    bool copied = words && !t->slots.failed && !t->words.failed;
    free(words);
    slot_copy *slots = JLT_ITEMS(t->slots, slot_copy);
    size_t count = JLT_ITEM_COUNT(t->slots, slot_copy), kept = 0;
    if (count)
        qsort(slots, count, sizeof *slots, by_thread_and_position);
    for (size_t i = 0; i < count; i++)
        if (!kept || slots[i].thread != slots[kept - 1].thread)
            slots[kept++] = slots[i];
    t->slots.size = kept * sizeof *slots;
    return copied;
}

/* Returns the end of the last whole record. */
static uint64_t count_saved(tail *t, jlt_source *source) {
    jlt_range range = source->records;
    for (jlt_record record; jlt_source_next(source, &range, &record) && !record.cut;) {
        slot_copy key = {0}, *slot;
        bool events = record.type == JLT_RECORD_EVENTS && record.length;
        if (events)
            jlt_source_read(source, record.offset + sizeof(jlt_record_header), &key.thread, 4);
        if ((events || record.type == JLT_RECORD_BUNDLE) && t->slots.size &&
            (slot =
                 bsearch(&key, t->slots.data, t->slots.size / sizeof key, sizeof key, by_thread)))
            slot->saved += record.length / 4 - events;
    }
    return range.at;
}

static void put_sealed(jlt_buffer *records, jlt_buffer record) {
    jlt_record_seal(&record);
    jlt_put_bytes(records, record.data, record.size);
    records->failed |= record.failed;
    free(record.data);
}

static void put_records(const tail *t, jlt_buffer *records) {
    for (size_t i = 0; i < JLT_ITEM_COUNT(t->slots, slot_copy); i++) {
        const slot_copy *slot = &JLT_ITEMS(t->slots, slot_copy)[i];
        uint64_t skipped = slot->saved - slot->position;
        if (slot->saved < slot->position || skipped >= slot->count)
            continue;
        jlt_buffer record = jlt_record_begin(slot->thread ? JLT_RECORD_EVENTS : JLT_RECORD_BUNDLE);
        jlt_put_bytes(&record, &slot->thread, slot->thread ? sizeof slot->thread : 0);
        jlt_put_bytes(&record, t->words.data + 4 * (slot->start + skipped),
                      4 * (slot->count - skipped));
        put_sealed(records, record);
    }
    put_sealed(records, jlt_losses_record(t->status.error, t->status.buffered, t->status.dropped));
}

bool jlt_source_add_tail(jlt_source *source, const char *path) {
    tail t = {0};
    if (!open_tail(&t, source, path))
        return jlt_source_refresh(source); /* the host may just have finished, and removed it */
    if ((copy_slots(&t) || jlt_source_failed(source, ENOMEM)) && jlt_source_refresh(source)) {
        uint64_t whole = count_saved(&t, source);
        /* Less than the host wrote means that someone cut the file: the tail does not follow. */
        if (!*source->error && whole >= t.status.size) {
            put_records(&t, &source->tail);
            source->file_end = whole;
            source->records.end = whole + source->tail.size;
        }
    }
    close(t.fd);
    free(t.slots.data);
    free(t.words.data);
    return source->tail.failed ? jlt_source_failed(source, ENOMEM) : !*source->error;
}
