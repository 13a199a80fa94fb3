#include "hooks/tools/clang_spans.h"

#include "hooks/tools/unit.h"
#include "jl_timing/bytes.h"
#include "jl_timing/known_names.h"
#include "map/map.h"
#include "symbols/clang_events.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

struct clang_kind {
    bool is_classified;
    jlt_clang_event event;
    jlt_zone zones[JLT_STAGES]; /* 0 until a span needs it */
};

typedef struct open_event {
    const void *entry; /* NULL once it has ended, if a header that began inside it has not */
    jlt_stage stage;
    jlt_zone zone;
    jlt_subject subject;
    jlt_block block;
    bool is_header;
} open_event;

static _Thread_local struct {
    jlt_map kinds; /* by name */
    jlt_buffer events;
    uintptr_t entries;
    size_t dropped; /* open events that there was no room for */
} here;

#define EVENTS JLT_ITEMS(here.events, open_event)
#define DEPTH JLT_ITEM_COUNT(here.events, open_event)

const clang_kind *clang_span_kind(const char *name, size_t length) {
    int saved_errno = errno;
    clang_kind *kind = jlt_map_at(&here.kinds, name, length, sizeof *kind);
    if (kind && !kind->is_classified)
        *kind = (clang_kind){.is_classified = true,
                             .event = jlt_clang_event_classify(jlt_map_key(kind))};
    errno = saved_errno;
    return kind;
}

bool clang_span_needs_detail(const clang_kind *kind) {
    return kind && (kind->event.role == JLT_ROLE_HEADER || kind->event.role == JLT_ROLE_ENTITY);
}

static jlt_zone zone_of(clang_kind *kind, jlt_stage stage) {
    /* clang builds a module on another thread, whose events a trace lacks and we have. */
    if (!kind->zones[stage] && strcmp(jlt_map_key(kind), "Module Compile") == 0)
        kind->zones[stage] = jlt_zone_intern(JLT_SUBSYSTEM_WAITING, "threads");
    if (!kind->zones[stage])
        kind->zones[stage] =
            jlt_zone_intern(jlt_clang_event_subsystem(&kind->event, stage),
                            kind->event.zone ? kind->event.zone : jlt_map_key(kind));
    return kind->zones[stage];
}

/* Units that are compiled in different folders then agree on a header's name. */
static void put_folder(jlt_buffer *text) {
    char folder[PATH_MAX];
    if (getcwd(folder, sizeof folder)) {
        jlt_put_bytes(text, folder, strlen(folder));
        jlt_put_bytes(text, "/", 1);
    }
}

static jlt_subject subject_of(const jlt_clang_event *event, const char *detail, size_t size) {
    jlt_role role = event->role;
    jlt_buffer text = {0};
    if (role == JLT_ROLE_HEADER && *detail != '/' && *detail != '<')
        put_folder(&text);
    jlt_put_bytes(&text, detail, size);
    jlt_put_string(&text, "");
    jlt_symbol names;
    char *file;
    jlt_subject subject = JLT_NO_SUBJECT;
    if (!text.failed && !jlt_clang_detail_is_ignored(event, (char *)text.data) &&
        jlt_clang_detail_names(role, (char *)text.data, &jlt_libiberty_demanglers, &names, &file)) {
        subject = jlt_subject_intern(names.instance, names.method, file, 0);
        jlt_symbol_clear(&names);
        free(file);
    }
    free(text.data);
    return subject;
}

void *clang_span_begin(const clang_kind *kind, const char *detail, size_t size, void *entry) {
    int saved_errno = errno;
    unit_begin();
    entry = entry ? entry : (void *)++here.entries;
    open_event next = {.entry = entry, .stage = DEPTH ? EVENTS[DEPTH - 1].stage : JLT_STAGE_FRONT};
    if (kind) {
        next.stage = kind->event.stage ? kind->event.stage : next.stage;
        next.zone = zone_of((clang_kind *)kind, next.stage);
        next.is_header = kind->event.role == JLT_ROLE_HEADER;
    }
    if (size && clang_span_needs_detail(kind))
        next.subject = subject_of(&kind->event, detail, size);
    if (!next.subject && !DEPTH) /* on another thread there is no span to take it from */
        next.subject = unit_subject();
    jlt_put_bytes(&here.events, &next, sizeof next);
    if (here.events.failed)
        here.dropped++;
    jlt_block block = jlt_block_begin(here.events.failed ? 0 : next.zone, next.subject);
    if (!here.events.failed)
        EVENTS[DEPTH - 1].block = block;
    errno = saved_errno;
    return entry;
}

/* The lexer reads ahead, and so leaves a header before the parser is done with its last part. */
static void end_under_others(size_t index) {
    jlt_block_end(EVENTS[index].block);
    size_t kept = index;
    for (size_t i = index + 1; i < DEPTH; i++) {
        if (!EVENTS[i].entry)
            continue;
        EVENTS[kept] = EVENTS[i];
        EVENTS[kept].block = jlt_block_begin(EVENTS[kept].zone, EVENTS[kept].subject);
        kept++;
    }
    here.events.size = kept * sizeof(open_event);
}

void clang_span_end(const void *entry) {
    if (!entry && here.dropped) {
        here.dropped--;
        return;
    }
    size_t depth = DEPTH;
    bool has_header_inside = false;
    for (; entry && depth && EVENTS[depth - 1].entry != entry; depth--)
        has_header_inside |= EVENTS[depth - 1].is_header;
    if (!depth)
        return;
    /* In the same way it enters a header early. That keeps its one span, and this event waits. */
    if (has_header_inside)
        EVENTS[depth - 1].entry = NULL;
    else
        end_under_others(depth - 1);
    for (; DEPTH && !EVENTS[DEPTH - 1].entry; here.events.size -= sizeof(open_event))
        jlt_block_end(EVENTS[DEPTH - 1].block);
}
