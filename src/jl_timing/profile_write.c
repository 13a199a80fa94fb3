#include "jl_timing/profile_write.h"

#include "jl_timing/clock.h"
#include "jl_timing/jl_timing.h"
#include "jl_timing/output.h"
#include "jl_timing/overwrite.h"
#include "jl_timing/process.h"
#include "jl_timing/profile_tail.h"
#include "jl_timing/supervisor.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEFAULT_LIMIT = 256 << 20, SMALLEST_CHUNK = 256 };
enum { NOTES = 0, LARGEST_NOTES_SIZE = 3 };
_Static_assert((int)JLT_LOSS_KINDS <= (int)JLT_LOSS_SLOTS, "the tail has room for each count");

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool is_open;
static atomic_int failure;
static _Atomic uint64_t limit = DEFAULT_LIMIT;

static jlt_file file;
static struct state {
    jlt_tail_status *status;
    uint64_t timeline_bytes;
    bool ended;
    /* Notes gather in a chunk too, since a write each would cost more than making them. */
    jlt_chunk notes;
    uint32_t *next_note;
} the;

bool jlt_profile_is_open(void) {
    return is_open;
}

bool jlt_profile_has_failed(void) {
    return failure;
}

void jlt_profile_set_limit(uint64_t bytes) {
    limit = bytes;
}

/* A later record could refer to one that is missing, so the first failure is the end. */
static bool fail(int error) {
    JLT_QUIET_IO();
    if (atomic_exchange(&is_open, false)) {
        failure = error;
        if (the.status)
            the.status->error = (uint32_t)error;
        jlt_profile_file_set_error(&file, error, 0);
        jlt_warn("cannot write %s: %s; the profile ends here", file.path, jlt_file_error(error));
    }
    return false;
}

static bool write_parts(struct iovec *parts, int count) {
    if (!is_open)
        return false;
    JLT_QUIET_IO();
    int error = jlt_file_append(&file, parts, count);
    if (error)
        return fail(error);
    __atomic_store_n(&the.status->size, (uint64_t)file.size, __ATOMIC_RELEASE);
    return true;
}

static bool save(jlt_chunk *chunk, const uint32_t *used) {
    if (!chunk->begin || used == chunk->saved)
        return is_open;
    uint32_t thread = chunk->slot->thread, bytes = 4 * (uint32_t)(used - chunk->saved);
    uint32_t head[] = {bytes + (thread ? 4 : 0), thread ? JLT_RECORD_EVENTS : JLT_RECORD_BUNDLE,
                       thread};
    struct iovec parts[] = {{head, thread ? sizeof head : sizeof(jlt_record_header)},
                            {(void *)chunk->saved, bytes}};
    chunk->saved = used;
    return write_parts(parts, 2);
}

/* Whatever else is written may use the names among them. */
static bool save_notes(void) {
    return save(&the.notes, the.next_note);
}

/* Words that could not be saved stay in the tail file. */
static void end(jlt_chunk *chunk, const uint32_t *used) {
    if (!chunk->begin)
        return;
    if (save(chunk, used)) {
        jlt_slot_clear(chunk->slot);
        jlt_slot_give_back(chunk->slot, chunk->size);
    } else {
        jlt_slot_drop(chunk->slot);
    }
    *chunk = (jlt_chunk){0};
}

/* Slots grow, so that a thread which does little takes little. One that cannot is used again. */
static bool turn(jlt_chunk *chunk, const uint32_t *used, uint32_t thread, unsigned largest) {
    JLT_QUIET_IO();
    uint64_t position = chunk->begin ? chunk->slot->position + (uint64_t)(used - chunk->begin) : 0;
    if (!save(chunk, used)) {
        end(chunk, used);
        return false;
    }
    unsigned size = chunk->begin ? chunk->size + 1 : thread == NOTES;
    jlt_tail_slot *slot = size <= largest ? jlt_slot_take(size) : NULL;
    if (slot) {
        end(chunk, used);
    } else if (chunk->begin) {
        slot = chunk->slot;
        size = chunk->size;
        jlt_slot_clear(slot);
    } else {
        return fail(errno);
    }
    jlt_slot_assign(slot, thread, position);
    uint32_t *words = jlt_slot_words(slot);
    *chunk = (jlt_chunk){words, words + slot->bytes / 4, words, slot, size};
    return true;
}

void jlt_chunk_save(jlt_chunk *chunk, const uint32_t *used) {
    pthread_mutex_lock(&lock);
    save_notes();
    save(chunk, used);
    pthread_mutex_unlock(&lock);
}

void jlt_chunk_end(jlt_chunk *chunk, const uint32_t *used) {
    pthread_mutex_lock(&lock);
    save_notes();
    end(chunk, used);
    pthread_mutex_unlock(&lock);
}

bool jlt_chunk_next(jlt_chunk *chunk, const uint32_t *used, uint32_t thread) {
    pthread_mutex_lock(&lock);
    save_notes();
    uint64_t cap = limit, room = cap > the.timeline_bytes ? cap - the.timeline_bytes : 0;
    if (room < SMALLEST_CHUNK) {
        end(chunk, used);
    } else if (turn(chunk, used, thread, JLT_SLOT_SIZES - 1)) {
        if (room < chunk->slot->bytes)
            chunk->end = chunk->begin + room / 4;
        the.timeline_bytes += 4 * (uint64_t)(chunk->end - chunk->begin);
    }
    pthread_mutex_unlock(&lock);
    return chunk->begin;
}

static bool note_fits(size_t size) {
    return the.notes.begin && size / 4 <= (size_t)(the.notes.end - the.next_note);
}

static bool find_room_for_note(size_t size) {
    if (note_fits(size))
        return true;
    turn(&the.notes, the.next_note, NOTES, LARGEST_NOTES_SIZE);
    the.next_note = the.notes.begin;
    return note_fits(size);
}

static bool write_record(const jlt_buffer *record) {
    jlt_record_header header = *(const jlt_record_header *)record->data;
    if (!is_open || !jlt_record_is_note(header.type) || !find_room_for_note(record->size)) {
        bool written = save_notes() && write_parts(&(struct iovec){record->data, record->size}, 1);
        the.ended |= written && header.type == JLT_RECORD_END;
        return written;
    }
    /* The type comes last: until then a reader takes the notes to end here. */
    memcpy(the.next_note + 2, record->data + sizeof header, header.length);
    the.next_note[0] = header.length;
    __atomic_store_n(&the.next_note[1], header.type, __ATOMIC_RELEASE);
    the.next_note += record->size / 4;
    return true;
}

bool jlt_record_append(jlt_buffer *record) {
    jlt_record_seal(record);
    pthread_mutex_lock(&lock);
    bool written = record->failed ? fail(ENOMEM) : write_record(record);
    pthread_mutex_unlock(&lock);
    free(record->data);
    return written;
}

void jlt_profile_write_name(jlt_name_kind kind, uint32_t id, const jlt_name *name) {
    if (!is_open)
        return;
    jlt_buffer record = jlt_name_record(kind, id, name);
    jlt_record_append(&record);
}

static void write_usage(uint64_t date, uint64_t ending) {
    jlt_buffer record = jlt_record_begin(JLT_RECORD_USAGE);
    jlt_put_usage(&record, date, jlt_process_usage_of(0), ending);
    jlt_record_append(&record);
}

static void write_process(void) {
    jlt_process_origin origin = jlt_process_origin_of(0);
    uint64_t time = jlt_now(), date = jlt_date_now();
    jlt_buffer record = jlt_process_record(time, date, origin);
    jlt_record_append(&record);
    write_usage(date, JLT_ENDING_NONE);
}

void jlt_profile_write_ending(int signal) {
    if (!is_open)
        return;
    JLT_QUIET_IO();
    write_usage(jlt_date_now(), signal ? JLT_ENDING_STATUS + (uint64_t)signal : JLT_ENDING_NONE);
    uint64_t counts[JLT_LOSS_SLOTS] = {0};
    jlt_drop_counts(counts);
    jlt_buffer record = jlt_losses_record(0, false, counts);
    jlt_record_append(&record);
}

void jlt_profile_note_buffering(void) {
    pthread_mutex_lock(&lock);
    if (the.status)
        the.status->buffered = true;
    pthread_mutex_unlock(&lock);
}

static bool would_destroy(const jlt_profile_plan *plan) {
    char *path = jlt_pattern_expand(plan->pattern, plan->apart);
    const char *victim = path ? jlt_overwrite_victim(path, JLT_CONTENT_PROFILE) : NULL;
    if (victim)
        jlt_warn(JLT_OVERWRITE_REFUSAL, path, victim);
    free(path);
    return victim;
}

static int create_files(const jlt_profile_plan *plan) {
    if (would_destroy(plan))
        return EEXIST;
    int error = jlt_profile_file_create(&file, plan);
    if (error) {
        jlt_warn("cannot write %s: %s", file.path ? file.path : plan->pattern,
                 jlt_file_error(error));
        jlt_file_close(&file);
        return error;
    }
    if (file.is_apart && file.role == JLT_ROLE_PROCESS && !plan->apart)
        jlt_warn(JLT_PROFILE_DISPLACED, file.path);
    is_open = true;
    if ((the.status = jlt_tail_create(&file, plan->id)))
        jlt_drop_mirror(the.status->dropped);
    else
        fail(errno);
    jlt_supervisor_offer(&file, plan->id);
    return 0;
}

int jlt_profile_create(jlt_profile_plan plan, const jlt_names *names) {
    JLT_QUIET_IO();
    plan.pid = getpid();
    plan.id = jlt_random_id();
    pthread_mutex_lock(&lock);
    int error = create_files(&plan);
    pthread_mutex_unlock(&lock);
    if (error) {
        jlt_supervisor_report_loss(error);
        return failure = error;
    }
    write_process();
    for (jlt_name_kind kind = 0; kind < JLT_NAME_KINDS; kind++)
        for (uint32_t id = 1; id <= jlt_name_count(&names->of[kind]); id++)
            jlt_profile_write_name(kind, id, jlt_name_get(&names->of[kind], id));
    return failure;
}

/* For a profile that gives way to another before any thread has recorded. */
static void end_unused(void) {
    jlt_buffer record = jlt_record_begin(JLT_RECORD_END);
    jlt_put_varint(&record, jlt_now());
    jlt_put_varint(&record, jlt_dropped());
    jlt_put_varint(&record, 0);
    jlt_record_append(&record);
}

int jlt_profile_close(void) {
    JLT_QUIET_IO();
    if (is_open && !the.ended)
        end_unused();
    pthread_mutex_lock(&lock);
    jlt_profile_file_stamp(&file);
    is_open = false;
    end(&the.notes, the.next_note);
    /* After a failure it has the last events, unless the profile that they follow is gone. */
    jlt_tail_close(the.ended || failure == ESTALE);
    jlt_file_close(&file);
    the = (struct state){0};
    int error = atomic_exchange(&failure, 0);
    pthread_mutex_unlock(&lock);
    return error;
}

/* A child inherits neither the slots nor the mapping that holds the lock. */
void jlt_profile_forget(void) {
    pthread_mutex_init(&lock, NULL);
    is_open = false;
    failure = 0;
    the = (struct state){0};
    file.lock = NULL;
    jlt_file_close(&file);
    jlt_tail_forget();
}
