#include "analysis/inline_namespaces.h"

#include <string.h>

enum { FRONT_END = 1, BACK_END = 2 };

/* How many of a method's first scopes are tried, and how many of them may be inline. */
enum { MAX_SCOPES = 6, MAX_INLINE = 3 };

enum { DECISIVE = 1000 }; /* votes */

typedef struct renamed {
    jlt_name *subject;
    const char *recorded;
    char *method;
} renamed;

typedef struct finder {
    jlt_dataset *dataset;
    jlt_map methods; /* -> unsigned char: the ends of the compiler that have named it */
    jlt_map scopes;  /* "lib::v2::" -> long: the evidence that it is inline, less that against */
    jlt_buffer text;
    bool failed;
} finder;

static const jlt_name *subject_name(const finder *f, jlt_subject subject) {
    return jlt_name_get(&f->dataset->names.of[JLT_SUBJECTS], subject);
}

/* The length of the first scope with its "::", or 0. */
static size_t scope_length(const char *name) {
    const char *end = strstr(name, "::");
    return end ? (size_t)(end - name) + strlen("::") : 0;
}

static unsigned char end_of_zone(const jlt_name *zone) {
    const char *subsystem = zone->zone.subsystem;
    if (strcmp(subsystem, "INSTANTIATION") == 0 || strcmp(subsystem, "CODEGEN") == 0)
        return FRONT_END;
    return jlt_subsystem_holds_passes(subsystem) ? BACK_END : 0;
}

static bool has_scopes(const finder *f) {
    for (jlt_subject id = jlt_name_count(&f->dataset->names.of[JLT_SUBJECTS]); id > 0; id--)
        if (scope_length(subject_name(f, id)->subject.method))
            return true;
    return false;
}

static void vote(finder *f, long weight) {
    long *votes =
        f->text.failed ? NULL : jlt_map_at(&f->scopes, f->text.data, f->text.size, sizeof *votes);
    if (votes)
        *votes += weight;
    f->failed |= !votes;
}

/* Only a class has a destructor or a const function. */
static void rule_out_class(finder *f, const jlt_name *member) {
    const char *method = member->subject.method, *last = method;
    while (scope_length(last))
        last += scope_length(last);
    const char *qualifiers = strrchr(member->subject.instance, ')');
    if (last == method || (*last != '~' && !(qualifiers && strstr(qualifiers, ") const"))))
        return;
    f->text.size = 0;
    jlt_put_bytes(&f->text, method, (size_t)(last - method));
    vote(f, -DECISIVE);
}

static bool list_methods(finder *f) {
    const jlt_name_set *zones = &f->dataset->names.of[JLT_ZONES];
    unsigned char *zone_ends = calloc((size_t)jlt_name_count(zones) + 1, 1);
    if (!zone_ends)
        return false;
    for (jlt_zone zone = 1; zone <= jlt_name_count(zones); zone++)
        zone_ends[zone] = end_of_zone(jlt_name_get(zones, zone));
    JLT_EACH_SUBJECT(&f->dataset->figures.table, each) {
        const jlt_name *name = subject_name(f, each->subject);
        if (name->kind != JLT_SUBJECT_INSTANCE)
            continue;
        const char *method = name->subject.method;
        unsigned char *ends = jlt_map_at(&f->methods, method, strlen(method), sizeof *ends);
        if (!ends) {
            f->failed = true;
            continue;
        }
        rule_out_class(f, name);
        JLT_EACH_CELL(each, cell) {
            *ends |= zone_ends[cell->zone];
        }
    }
    free(zone_ends);
    return !f->failed;
}

/* Puts the method in `text` without the scopes in the mask. Each may get a vote on the way. */
static void spell_without(finder *f, const char *method, unsigned mask, bool votes) {
    f->text.size = 0;
    for (size_t length; mask && (length = scope_length(method)); method += length, mask >>= 1) {
        size_t before = f->text.size;
        jlt_put_bytes(&f->text, method, length);
        if (mask & 1) {
            if (votes)
                vote(f, 1);
            f->text.size = before;
        }
    }
    jlt_put_bytes(&f->text, method, strlen(method));
}

/* Looks for the fewest scopes without which it is a method that has no symbol of its own. */
static void vote_for_scopes(finder *f, const char *method) {
    unsigned scopes = 0;
    for (const char *at = method; scopes < MAX_SCOPES && scope_length(at); at += scope_length(at))
        scopes++;
    for (int count = 1; count <= MAX_INLINE; count++) {
        for (unsigned mask = 1; mask < 1U << scopes; mask++) {
            if (__builtin_popcount(mask) != count)
                continue;
            spell_without(f, method, mask, false);
            const unsigned char *ends =
                f->text.failed ? NULL : jlt_map_find(&f->methods, f->text.data, f->text.size);
            if (ends && *ends == FRONT_END) {
                spell_without(f, method, mask, true);
                return;
            }
        }
    }
}

/* The front end writes an inline namespace only where a name would be ambiguous without it. */
static void vote_against_scopes(finder *f, const char *method) {
    f->text.size = 0;
    for (size_t length; (length = scope_length(method)); method += length) {
        jlt_put_bytes(&f->text, method, length);
        vote(f, -1);
    }
    /* The whole name may be that of a class. */
    jlt_put_bytes(&f->text, method, strlen(method));
    jlt_put_bytes(&f->text, "::", strlen("::"));
    vote(f, -1);
}

/* NULL if it has none. */
static char *without_inline_scopes(finder *f, const char *method) {
    bool shorter = false;
    f->text.size = 0;
    for (size_t length; (length = scope_length(method)); method += length) {
        jlt_put_bytes(&f->text, method, length);
        const long *votes =
            f->text.failed ? NULL : jlt_map_find(&f->scopes, f->text.data, f->text.size);
        /* A global function may well share its name with one in a namespace, but hardly two. */
        if (votes && *votes > (f->text.size == length ? 1 : 0)) {
            f->text.size -= length;
            shorter = true;
        }
    }
    jlt_put_bytes(&f->text, method, strlen(method) + 1);
    char *copy = shorter && !f->text.failed ? strdup((const char *)f->text.data) : NULL;
    f->failed |= shorter && !copy;
    return copy;
}

/* An attribute names its subject by a digest, which the method is part of. */
static bool copy_attributes(jlt_dataset *dataset) {
    jlt_name_set *attributes = &dataset->names.of[JLT_ATTRIBUTES];
    const renamed *all = JLT_ITEMS(dataset->renamed, renamed);
    uint32_t count = jlt_name_count(attributes);
    jlt_map digests = {0}; /* as recorded -> as it is now */
    bool whole = true;
    for (size_t i = 0; whole && count && i < JLT_ITEM_COUNT(dataset->renamed, renamed); i++) {
        jlt_name recorded = *all[i].subject;
        recorded.subject.method = all[i].recorded;
        jlt_digest old = jlt_subject_digest(&recorded);
        jlt_digest *now = jlt_map_at(&digests, old.text, strlen(old.text), sizeof *now);
        if (now)
            *now = jlt_subject_digest(all[i].subject);
        whole = now;
    }
    for (uint32_t id = 1; whole && id <= count; id++) {
        jlt_name copy = *jlt_name_get(attributes, id);
        const jlt_digest *now =
            jlt_map_find(&digests, copy.attribute.owner, strlen(copy.attribute.owner));
        if (now) {
            copy.attribute.owner = now->text;
            whole = jlt_name_intern(attributes, copy) != 0;
        }
    }
    jlt_map_clear(&digests);
    return whole;
}

static void rename_subjects(finder *f) {
    jlt_buffer *list = &f->dataset->renamed;
    uint32_t count = jlt_name_count(&f->dataset->names.of[JLT_SUBJECTS]);
    for (jlt_subject id = 1; id <= count && !f->failed; id++) {
        jlt_name *name = (jlt_name *)subject_name(f, id);
        renamed entry = {name, name->subject.method, NULL};
        if (name->kind != JLT_SUBJECT_INSTANCE ||
            !(entry.method = without_inline_scopes(f, entry.recorded)))
            continue;
        jlt_put_bytes(list, &entry, sizeof entry);
        if (list->failed)
            free(entry.method);
        else
            name->subject.method = entry.method;
        f->failed |= list->failed;
    }
}

bool jlt_inline_namespaces_hide(jlt_dataset *dataset) {
    finder f = {.dataset = dataset};
    if (!has_scopes(&f))
        return true;
    f.failed = !list_methods(&f);
    for (unsigned char *ends = jlt_map_first(&f.methods); ends; ends = jlt_map_next(ends)) {
        if (*ends == BACK_END)
            vote_for_scopes(&f, jlt_map_key(ends));
        else if (*ends & FRONT_END)
            vote_against_scopes(&f, jlt_map_key(ends));
    }
    rename_subjects(&f);
    jlt_map_clear(&f.methods);
    jlt_map_clear(&f.scopes);
    free(f.text.data);
    if (!f.failed && !f.text.failed && copy_attributes(dataset))
        return true;
    snprintf(dataset->error, sizeof dataset->error, "out of memory");
    return false;
}

void jlt_inline_namespaces_restore(jlt_dataset *dataset) {
    const renamed *all = JLT_ITEMS(dataset->renamed, renamed);
    for (size_t i = 0; i < JLT_ITEM_COUNT(dataset->renamed, renamed); i++) {
        all[i].subject->subject.method = all[i].recorded;
        free(all[i].method);
    }
    free(dataset->renamed.data);
    dataset->renamed = (jlt_buffer){0};
}
