/* Keeps track of generated code, and tells the profile, the probe and perf's files. */
#include "jl_timing/code_log.h"

#include "jl_timing/control.h"
#include "jl_timing/perf_files.h"
#include "jl_timing/probes.h"
#include "jl_timing/profile_write.h"
#include "jl_timing/registry.h"
#include "jl_timing/thread.h"

#include <pthread.h>

/* A handle is a slot's number, with the count of the slot's earlier uses in its high half. */
typedef struct slot {
    uint32_t uses, next_free;
    jlt_subject subject;
    uint32_t size; /* 0 while the slot is free */
    uintptr_t address;
    uint64_t index;
} slot;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static slot *slots; /* slot 0 is never used */
static uint32_t slot_count = 1, slot_capacity, first_free;
static uint64_t last_index, last_inherited_index;

void jlt_code_log_lock(void) {
    pthread_mutex_lock(&lock);
}

void jlt_code_log_unlock(void) {
    pthread_mutex_unlock(&lock);
}

void jlt_code_log_forget(void) {
    last_inherited_index = last_index;
    jlt_perf_forget();
}

void jlt_code_log_finish(void) {
    jlt_code_log_lock();
    jlt_perf_finish();
    jlt_code_log_unlock();
}

bool jlt_code_log_is_watched(void) {
    return jlt_perf_wanted() || jlt_code_tracer_attached();
}

/* A thread's first event may be what creates the profile. */
static bool profile_listens(void) {
    return jlt_is_recording() && jlt_thread_prepare() && jlt_profile_is_open();
}

unsigned jlt_code_wanted(void) {
    unsigned wanted = jlt_perf_wanted() | (jlt_code_tracer_attached() ? JLT_CODE_LOADS : 0);
    if (wanted || !jlt_is_recording())
        return wanted;
    JLT_ENTER_OR_RETURN(0);
    return profile_listens() ? JLT_CODE_LOADS : 0;
}

static slot *take_slot(void) {
    if (first_free) {
        slot *taken = &slots[first_free];
        first_free = taken->next_free;
        return taken;
    }
    if (slot_count >= slot_capacity) {
        uint32_t capacity = slot_capacity ? 2 * slot_capacity : 64;
        slot *grown = capacity ? realloc(slots, capacity * sizeof *slots) : NULL;
        if (!grown)
            return NULL;
        slots = grown;
        slot_capacity = capacity;
    }
    slots[slot_count] = (slot){0};
    return &slots[slot_count++];
}

static slot *find_slot(jlt_code_id handle) {
    uint32_t number = (uint32_t)handle;
    bool live =
        number && number < slot_count && slots[number].size && slots[number].uses == handle >> 32;
    return live ? &slots[number] : NULL;
}

static jlt_perf_code for_perf(const slot *code) {
    return (jlt_perf_code){code->index, jlt_name_get(&jlt_registry.of[JLT_SUBJECTS], code->subject),
                           code->address, code->size};
}

static void write_to_profile(jlt_record_type type, const slot *code) {
    jlt_buffer record = jlt_record_begin(type);
    jlt_put_varint(&record, code->index);
    jlt_put_varint(&record, jlt_now());
    if (type != JLT_RECORD_CODE_UNLOAD)
        jlt_put_varint(&record, code->address);
    if (type == JLT_RECORD_CODE_LOAD) {
        jlt_put_varint(&record, code->size);
        jlt_put_varint(&record, code->subject);
    }
    jlt_record_append(&record);
}

static void announce(slot *code, const void *bytes, const jlt_code_line *lines, size_t line_count,
                     bool to_profile) {
    code->index = ++last_index;
    jlt_perf_code described = for_perf(code);
    jlt_perf_load(&described, bytes, lines, line_count);
    if (to_profile)
        write_to_profile(JLT_RECORD_CODE_LOAD, code);
}

jlt_code_id jlt_code_load(jlt_subject subject, const void *address, size_t size, const void *bytes,
                          const jlt_code_line *lines, size_t line_count) {
    if (!address || !size || !jlt_code_wanted())
        return 0;
    subject = subject ? subject : jlt_subject_current();
    JLT_ENTER_OR_RETURN(0);
    bool known = jlt_registry_has(JLT_SUBJECTS, subject);
    if (!known || size > JLT_MAX_CODE_BYTES) {
        jlt_drop(known ? JLT_LOSS_CODE_SIZE : JLT_LOSS_UNKNOWN_ID, 1);
        return 0;
    }
    bool to_profile = profile_listens();
    jlt_code_id handle = 0;
    jlt_code_log_lock();
    slot *code = take_slot();
    if (code) {
        code->subject = subject;
        code->size = (uint32_t)size;
        code->address = (uintptr_t)address;
        announce(code, bytes ? bytes : address, lines, line_count, to_profile);
        handle = (jlt_code_id)code->uses << 32 | (jlt_code_id)(code - slots);
    }
    jlt_code_log_unlock();
    jlt_drop(JLT_LOSS_MEMORY, !handle);
    jlt_probes_code_load(subject, address, size);
    return handle;
}

void jlt_code_move(jlt_code_id handle, const void *to) {
    if (!handle || !to)
        return;
    JLT_ENTER_OR_RETURN();
    bool to_profile = profile_listens();
    jlt_code_log_lock();
    slot *code = find_slot(handle);
    if (code && code->index <= last_inherited_index) {
        code->address = (uintptr_t)to;
        announce(code, to, NULL, 0, to_profile);
    } else if (code) {
        uintptr_t from = code->address;
        code->address = (uintptr_t)to;
        jlt_perf_code described = for_perf(code);
        jlt_perf_move(&described, from);
        if (to_profile)
            write_to_profile(JLT_RECORD_CODE_MOVE, code);
    }
    jlt_code_log_unlock();
}

/* Neither of perf's formats has an unload: a later load at the same address replaces the code. */
void jlt_code_unload(jlt_code_id handle) {
    if (!handle)
        return;
    JLT_ENTER_OR_RETURN();
    jlt_code_log_lock();
    slot *code = find_slot(handle);
    if (code) {
        if (jlt_profile_is_open() && code->index > last_inherited_index)
            write_to_profile(JLT_RECORD_CODE_UNLOAD, code);
        *code = (slot){.uses = code->uses + 1, .next_free = first_free};
        first_free = (uint32_t)(code - slots);
    }
    jlt_code_log_unlock();
}
