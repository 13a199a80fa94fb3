/* Sets that give each distinct name a small id, counting from 1. */
#ifndef JLT_NAMES_H
#define JLT_NAMES_H

#include "jl_timing/known_names.h"
#include "jl_timing/subject_kind.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { JLT_NAME_PARTS = 3 };

/* Parts that a kind of name does not use are empty. */
// NOLINTNEXTLINE(bugprone-tagged-union-member-count): a subject's kind is no tag of the union
typedef struct jlt_name {
    union {
        const char *parts[JLT_NAME_PARTS];
        struct {
            const char *instance, *method, *file;
        } subject;
        struct {
            const char *subsystem, *name;
        } zone;
        struct {
            const char *key, *value;
        } fact;
        struct {
            const char *owner, *key, *value; /* the owner is a subject's digest */
        } attribute;
        const char *counter;
        const char *heap_type;
    };
    int line;
    /* Interning sets these two. */
    jlt_subject_kind kind;
    uint32_t hash;
} jlt_name;

/*
 * All zero is an empty set. Calls to jlt_name_intern must not overlap, but jlt_name_get and
 * jlt_name_count may run beside them: names never move.
 */
typedef struct jlt_name_set {
    jlt_name *levels[32]; /* level n holds the ids from 2^n to 2^(n+1) - 1 */
    _Atomic uint32_t count;
    uint32_t *index, index_size;
} jlt_name_set;

/*
 * The id of `name`, whose NULL parts count as empty; 0 when out of memory. The stored copy is
 * valid UTF-8, with other bytes written as \xNN, and no part is longer than JLT_MAX_NAME_BYTES.
 */
uint32_t jlt_name_intern(jlt_name_set *set, jlt_name name);

/* Id 0 is the empty name. */
const jlt_name *jlt_name_get(const jlt_name_set *set, uint32_t id);

static inline uint32_t jlt_name_count(const jlt_name_set *set) {
    return atomic_load_explicit(&set->count, memory_order_acquire);
}

int jlt_name_compare(const jlt_name *a, const jlt_name *b);

/* Is this the zone COMPILE, compile? */
bool jlt_zone_is_compile(const jlt_name *zone);

/* Is it one of the three whose zones are LLVM's passes? */
bool jlt_subsystem_holds_passes(const char *subsystem);

/* Has this process not switched it off? */
bool jlt_subsystem_is_enabled(const char *subsystem);

/* The name of a subject of this process. */
const jlt_name *jlt_subject_name(uint32_t subject);

/* Is this a zone of WAITING? */
bool jlt_zone_is_waiting(const jlt_name *zone);

/* The length of the well-formed UTF-8 character at `text`, or 0. */
size_t jlt_character_length(const char *text);

/* Stands for a subject in any process, where its id would not. */
typedef struct jlt_digest {
    char text[17];
} jlt_digest;
jlt_digest jlt_subject_digest(const jlt_name *subject);

/* Keeps one more thing that is known of a subject in the profile. known_names.h has the keys. */
void jlt_subject_add_attribute(uint32_t subject, const char *key, const char *value);

/* These numbers are stored in profiles. */
typedef enum jlt_name_kind {
    JLT_SUBJECTS,
    JLT_ZONES,
    JLT_COUNTERS,
    JLT_FACTS,
    JLT_HEAP_TYPES,
    JLT_ATTRIBUTES,
    JLT_NAME_KINDS
} jlt_name_kind;

typedef struct jlt_names {
    jlt_name_set of[JLT_NAME_KINDS];
} jlt_names;

void jlt_names_free(jlt_names *names);

#endif
