#include "jl_timing/names.h"

#include "jl_timing/jl_timing.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* FNV-1a. It ends up in names that are cut, so it must not change. */
#define HASH_START 0xcbf29ce484222325U
static uint64_t hash_text(uint64_t hash, const char *text) {
    do
        hash = (hash ^ (unsigned char)*text) * 0x100000001b3U;
    while (*text++);
    return hash;
}

/* For the index. Demangled names are long, so it takes eight bytes at a step. */
static uint64_t hash_words(uint64_t hash, const char *text) {
    size_t left = strlen(text);
    for (uint64_t word; left >= sizeof word; left -= sizeof word, text += sizeof word) {
        memcpy(&word, text, sizeof word);
        hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    return hash_text(hash, text);
}

/* libc's decoder depends on the locale. */
size_t jlt_character_length(const char *text) {
    const unsigned char *s = (const unsigned char *)text;
    if (s[0] < 0x80)
        return 1;
    if (s[0] < 0xc2 || s[0] > 0xf4)
        return 0;
    size_t length = s[0] < 0xe0 ? 2 : s[0] < 0xf0 ? 3 : 4;
    int low = s[0] == 0xe0 ? 0xa0 : s[0] == 0xf0 ? 0x90 : 0x80;
    int high = s[0] == 0xed ? 0x9f : s[0] == 0xf4 ? 0x8f : 0xbf;
    for (size_t i = 1; i < length; i++, low = 0x80, high = 0xbf)
        if (s[i] < low || s[i] > high)
            return 0;
    return length;
}

static const char *skip_ascii_words(const char *at, const char *end) {
    for (uint64_t word; (size_t)(end - at) >= sizeof word; at += sizeof word) {
        memcpy(&word, at, sizeof word);
        if (word & 0x8080808080808080U)
            break;
    }
    return at;
}

static bool is_storable(const char *text) {
    const char *end = text + strlen(text), *at = skip_ascii_words(text, end);
    for (size_t length; at < end; at += length)
        if (!(length = jlt_character_length(at)))
            return false;
    return end - text <= JLT_MAX_NAME_BYTES;
}

static char *storable_copy(const char *text) {
    enum { SUFFIX = sizeof "...#0123456789abcdef" - 1 };
    char *copy = malloc(strnlen(text, JLT_MAX_NAME_BYTES + 4) * 4 + 1);
    if (!copy)
        return NULL;
    size_t used = 0, cut = 0;
    for (const char *at = text; *at && used <= JLT_MAX_NAME_BYTES;) {
        if (used <= JLT_MAX_NAME_BYTES - SUFFIX)
            cut = used;
        size_t length = jlt_character_length(at);
        if (length)
            memcpy(copy + used, at, length);
        else
            snprintf(copy + used, 5, "\\x%02x", (unsigned char)*at);
        used += length ? length : 4;
        at += length ? length : 1;
    }
    // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): no byte of the text took more than four
    copy[used] = '\0';
    if (used > JLT_MAX_NAME_BYTES)
        snprintf(copy + cut, SUFFIX + 1, "...#%016" PRIx64, hash_text(HASH_START, text));
    return copy;
}

static unsigned level_of(uint32_t id) {
    return 31 - (unsigned)__builtin_clz(id);
}

static jlt_name *name_at(const jlt_name_set *set, uint32_t id) {
    return &set->levels[level_of(id)][id - (1U << level_of(id))];
}

const jlt_name *jlt_name_get(const jlt_name_set *set, uint32_t id) {
    static const jlt_name empty = {.parts = {"", "", ""}};
    return id ? name_at(set, id) : &empty;
}

int jlt_name_compare(const jlt_name *a, const jlt_name *b) {
    for (int i = 0; i < JLT_NAME_PARTS; i++) {
        int order = strcmp(a->parts[i], b->parts[i]);
        if (order)
            return order;
    }
    return (a->line > b->line) - (a->line < b->line);
}

jlt_digest jlt_subject_digest(const jlt_name *subject) {
    const uint64_t fnv_prime = 0x100000001b3;
    uint64_t hash = 0xcbf29ce484222325;
    for (int i = 0; i < JLT_NAME_PARTS; i++) {
        for (const char *at = subject->parts[i]; *at; at++)
            hash = (hash ^ (unsigned char)*at) * fnv_prime;
        hash *= fnv_prime;
    }
    jlt_digest digest;
    snprintf(digest.text, sizeof digest.text, "%016" PRIx64, hash + (uint64_t)subject->line);
    return digest;
}

bool jlt_zone_is_waiting(const jlt_name *zone) {
    return strcmp(zone->zone.subsystem, JLT_SUBSYSTEM_WAITING) == 0;
}

bool jlt_zone_is_compile(const jlt_name *zone) {
    return strcmp(zone->zone.subsystem, "COMPILE") == 0 && strcmp(zone->zone.name, "compile") == 0;
}

bool jlt_subsystem_holds_passes(const char *subsystem) {
    return strcmp(subsystem, "LLVM_OPT") == 0 || strcmp(subsystem, "LLVM_ANALYSIS") == 0 ||
           strcmp(subsystem, "LLVM_EMIT") == 0;
}

/* The slot of the index that holds `name`, or the free one where it belongs. */
static uint32_t *find_slot(const jlt_name_set *set, const jlt_name *name) {
    for (uint32_t i = name->hash;; i++) {
        uint32_t *slot = &set->index[i & (set->index_size - 1)];
        if (!*slot)
            return slot;
        const jlt_name *other = name_at(set, *slot);
        if (other->hash == name->hash && jlt_name_compare(other, name) == 0)
            return slot;
    }
}

static bool grow_index(jlt_name_set *set) {
    uint32_t size = set->index_size ? set->index_size * 2 : 64;
    uint32_t *index = size ? calloc(size, sizeof *index) : NULL;
    if (!index)
        return false;
    free(set->index);
    set->index = index;
    set->index_size = size;
    for (uint32_t id = 1; id <= set->count; id++)
        *find_slot(set, name_at(set, id)) = id;
    return true;
}

/* All parts share one allocation, which starts at the first. */
static uint32_t append(jlt_name_set *set, jlt_name name) {
    uint32_t id = set->count + 1;
    unsigned level = level_of(id);
    if (!set->levels[level] && !(set->levels[level] = calloc((size_t)1 << level, sizeof name)))
        return 0;
    size_t size = 0;
    for (int i = 0; i < JLT_NAME_PARTS; i++)
        size += strlen(name.parts[i]) + 1;
    char *text = malloc(size);
    if (!text)
        return 0;
    jlt_name *stored = name_at(set, id);
    *stored = name;
    stored->kind = jlt_subject_kind_of(name.parts[0]);
    for (int i = 0; i < JLT_NAME_PARTS; i++) {
        stored->parts[i] = text;
        text = stpcpy(text, name.parts[i]) + 1;
    }
    atomic_store_explicit(&set->count, id, memory_order_release);
    return id;
}

static uint32_t find_or_append(jlt_name_set *set, jlt_name name) {
    uint64_t hash = HASH_START + (uint64_t)name.line;
    for (int i = 0; i < JLT_NAME_PARTS; i++)
        hash = hash_words(hash, name.parts[i]);
    name.hash = (uint32_t)(hash ^ hash >> 32);
    if (set->count >= set->index_size / 2 && !grow_index(set))
        return 0;
    uint32_t *slot = find_slot(set, &name);
    if (!*slot)
        *slot = append(set, name);
    return *slot;
}

uint32_t jlt_name_intern(jlt_name_set *set, jlt_name name) {
    char *copies[JLT_NAME_PARTS] = {0};
    bool complete = true;
    for (int i = 0; i < JLT_NAME_PARTS; i++) {
        if (!name.parts[i])
            name.parts[i] = "";
        else if (!is_storable(name.parts[i]))
            name.parts[i] = copies[i] = storable_copy(name.parts[i]);
        complete = complete && name.parts[i];
    }
    uint32_t id = complete ? find_or_append(set, name) : 0;
    for (int i = 0; i < JLT_NAME_PARTS; i++)
        free(copies[i]);
    return id;
}

void jlt_names_free(jlt_names *names) {
    for (jlt_name_set *set = names->of; set < names->of + JLT_NAME_KINDS; set++) {
        for (uint32_t id = 1; id <= set->count; id++)
            free((char *)name_at(set, id)->parts[0]);
        for (size_t level = 0; level < sizeof set->levels / sizeof *set->levels; level++)
            free(set->levels[level]);
        free(set->index);
    }
    memset(names, 0, sizeof *names);
}
