/* Feeds a profile's events to the folder that the live process used, once they are checked. */
#include "jl_timing/events.h"
#include "profile/reader.h"

#include <string.h>

typedef struct replay {
    jlt_reader *reader;
    uint32_t thread;
    uint64_t position;   /* words so far */
    uint64_t from, upto; /* the words that count: between the last reset and the end */
    jlt_table *table, discarded;
    bool stopped;
    uint32_t depth;
    bool is_compile[JLT_MAX_DEPTH + 1];
    jlt_fold fold;
} replay;

static bool fold_up_to(replay *r, const uint32_t **folded, const uint32_t *end) {
    uint64_t lost = jlt_fold_events(&r->fold, r->table, *folded, end);
    *folded = end;
    return lost == 0 || jlt_source_failed(r->reader->source, ENOMEM);
}

static void use_table(replay *r, jlt_table *table) {
    r->table = table;
    jlt_fold_forget_table(&r->fold);
}

/* False if a name is not in the file. */
static bool map_names(const jlt_reader *reader, uint32_t *event) {
    switch (*event & JLT_TAG_MASK) {
    case JLT_EVENT_BEGIN:
        return jlt_reader_map(reader, JLT_ZONES, event[1], &event[1]);
    case JLT_EVENT_BEGIN_ON:
        return jlt_reader_map(reader, JLT_ZONES, event[1], &event[1]) &&
               jlt_reader_map(reader, JLT_SUBJECTS, event[2], &event[2]);
    case JLT_EVENT_PUSH:
        if (!jlt_reader_map(reader, JLT_SUBJECTS, event[2] - 1, &event[2]))
            return false;
        event[2]++;
        return jlt_reader_map(reader, JLT_ZONES, event[1], &event[1]);
    case JLT_EVENT_COUNT:
        return jlt_reader_map(reader, JLT_COUNTERS, event[1], &event[1]);
    default:
        return true;
    }
}

/* The innermost block is about to end by this event. */
static void report_span(replay *r, uint32_t event) {
    const jlt_fold_frame *frame = &r->fold.frames[r->fold.depth];
    const jlt_profile_sink *sink = r->reader->sink;
    if (frame->ghost || r->table != sink->table)
        return;
    jlt_span span = {r->thread, &r->fold, r->fold.time + (event >> JLT_TAG_BITS),
                     (event & JLT_TAG_MASK) == JLT_EVENT_SUSPEND};
    if (r->is_compile[r->depth] && !span.suspended) {
        jlt_profile_compile compile = {.subject = frame->subject,
                                       .thread = r->thread,
                                       .start = frame->start,
                                       .timed = true,
                                       .duration = frame->carried + span.end - frame->start};
        jlt_compiles_add(&r->reader->profile->compiles, &compile);
    }
    if (sink->span)
        sink->span(&span, sink->context);
}

static bool follow_nesting(replay *r, const uint32_t **folded, const uint32_t *event) {
    uint32_t tag = *event & JLT_TAG_MASK;
    if (tag == JLT_EVENT_BEGIN || tag == JLT_EVENT_BEGIN_ON || tag == JLT_EVENT_PUSH) {
        if (r->depth == JLT_MAX_DEPTH)
            return jlt_source_damaged(r->reader->source, "blocks nest more than 4096 deep");
        r->is_compile[++r->depth] =
            jlt_zone_is_compile(jlt_name_get(&r->reader->sink->names->of[JLT_ZONES], event[1]));
    } else if (tag == JLT_EVENT_END || tag == JLT_EVENT_SUSPEND) {
        if (r->depth == 0)
            return jlt_source_damaged(r->reader->source, "a block ends that never began");
        if (r->is_compile[r->depth] || r->reader->sink->span) {
            if (!fold_up_to(r, folded, event))
                return false;
            report_span(r, *event);
        }
        r->depth--;
    }
    return true;
}

static bool is_whole(const uint32_t *event, const uint32_t *end) {
    unsigned words = jlt_event_words(*event);
    if (words == 0 || words > (size_t)(end - event))
        return false;
    for (unsigned i = 1; i < words; i++)
        if (!event[i])
            return false;
    return true;
}

static bool replay_chunk(replay *r, const jlt_thread_entry *entry) {
    jlt_cursor content;
    if (!jlt_source_load(r->reader->source, &entry->record, &content))
        return false;
    uint32_t *at = (uint32_t *)content.at + 1, *end = at - 1 + (content.end - content.at) / 4;
    const uint32_t *folded = at;
    while (at < end && is_whole(at, end) && r->position < r->upto) {
        if (r->position >= r->from && r->table == &r->discarded) {
            if (!fold_up_to(r, &folded, at))
                return false;
            use_table(r, r->reader->sink->table);
        }
        /* Its name may be past the cut, or not yet written. What follows would not nest. */
        if ((r->stopped = !map_names(r->reader, at)))
            break;
        if (!follow_nesting(r, &folded, at))
            return false;
        r->position += jlt_event_words(*at);
        at += jlt_event_words(*at);
    }
    if (r->stopped && r->reader->end_at)
        return jlt_source_damaged(r->reader->source, "an event uses a name that the file lacks");
    return fold_up_to(r, &folded, at);
}

static void add_open_block(replay *r, size_t first, jlt_open_block block) {
    jlt_buffer *blocks = &r->reader->open_blocks;
    block.thread = r->thread;
    block.depth = (uint32_t)((blocks->size - first) / sizeof block);
    jlt_put_bytes(blocks, &block, sizeof block);
}

static bool read_tally(replay *r, jlt_name_kind kind, jlt_cursor *content, jlt_tally *tally) {
    for (uint32_t id; (id = jlt_reader_get_id(r->reader, kind, content));)
        if (!jlt_tally_add(tally, id, jlt_get_varint(content)))
            return false;
    return true;
}

static bool read_table(replay *r, jlt_cursor *content) {
    jlt_table *table = r->reader->sink->table;
    if (!read_tally(r, JLT_COUNTERS, content, &table->counters) ||
        !read_tally(r, JLT_ZONES, content, &table->overlap))
        return false;
    for (jlt_zone zone; (zone = jlt_reader_get_id(r->reader, JLT_ZONES, content));) {
        jlt_subject subject = jlt_reader_get_id(r->reader, JLT_SUBJECTS, content);
        jlt_cell *cell = jlt_table_cell(table, subject, zone);
        if (!cell || !jlt_cell_decode(cell, content))
            return false;
    }
    return true;
}

/* Its open blocks replace the thread's, which start at the byte `first` of the list. */
static bool replay_checkpoint(replay *r, const jlt_thread_entry *entry, size_t first) {
    jlt_reader *reader = r->reader;
    jlt_cursor content;
    if (!jlt_source_load(reader->source, &entry->record, &content))
        return false;
    for (int field = 0; field < 3; field++) /* the first pass has read these */
        jlt_get_varint(&content);
    reader->open_blocks.size = first;
    for (jlt_open_block block = {0};
         (block.zone = jlt_reader_get_id(reader, JLT_ZONES, &content));) {
        block.subject = jlt_reader_get_id(reader, JLT_SUBJECTS, &content);
        block.start = jlt_get_varint(&content);
        add_open_block(r, first, block);
    }
    if (entry->record.offset > reader->reset_at) {
        reader->profile->past_limit = true;
        if (!read_table(r, &content))
            return jlt_source_failed(reader->source, ENOMEM);
    }
    return !content.failed || jlt_source_damaged(reader->source, "a checkpoint is malformed");
}

/* Finds the words that count, and says whether the thread ended. */
static bool find_bounds(replay *r, const jlt_thread_entry *entry, const jlt_thread_entry *end) {
    r->from = 0;
    r->upto = r->reader->end_at ? 0 : UINT64_MAX;
    for (; entry < end; entry++) {
        if (entry->record.type == JLT_RECORD_RESET) {
            r->from = entry->position;
        } else if (entry->record.type == JLT_RECORD_END) {
            r->upto = entry->position;
        } else if (entry->record.type == JLT_RECORD_THREAD_END) {
            r->upto = entry->record.offset < r->reader->reset_at ? 0 : UINT64_MAX;
            return true;
        }
    }
    return false;
}

static bool replay_thread(replay *r, const jlt_thread_entry *entries, const jlt_thread_entry *end) {
    r->thread = entries->thread;
    r->position = r->fold.time = r->depth = r->fold.depth = 0;
    r->stopped = false;
    memset(r->fold.innermost, 0, sizeof r->fold.innermost);
    use_table(r, &r->discarded);
    bool ended = find_bounds(r, entries, end);
    for (const jlt_thread_entry *each = entries; each < end && !r->stopped; each++)
        if (each->record.type == JLT_RECORD_EVENTS && !replay_chunk(r, each))
            return false;
    jlt_reader_saw_time(r->reader, r->fold.time);

    size_t first = r->reader->open_blocks.size;
    for (const jlt_fold_frame *frame = r->fold.frames + 1; frame <= r->fold.frames + r->depth;
         frame++)
        if (!frame->ghost)
            add_open_block(r, first,
                           (jlt_open_block){.subject = frame->subject,
                                            .zone = frame->zone,
                                            .start = frame->start});
    for (const jlt_thread_entry *each = entries; each < end; each++)
        if (each->record.type == JLT_RECORD_CHECKPOINT && !replay_checkpoint(r, each, first))
            return false;
    if (ended)
        r->reader->open_blocks.size = first;
    return true;
}

static int compare_entries(const void *a, const void *b) {
    const jlt_thread_entry *x = a, *y = b;
    if (x->thread != y->thread)
        return x->thread < y->thread ? -1 : 1;
    return (x->record.offset > y->record.offset) - (x->record.offset < y->record.offset);
}

bool jlt_replay_threads(jlt_reader *reader) {
    jlt_thread_entry *entries = JLT_ITEMS(reader->entries, jlt_thread_entry);
    size_t count = JLT_ITEM_COUNT(reader->entries, jlt_thread_entry);
    replay *r = reader->entries.failed ? NULL : calloc(1, sizeof *r);
    if (!r)
        return jlt_source_failed(reader->source, ENOMEM);
    r->reader = reader;
    if (count)
        qsort(entries, count, sizeof *entries, compare_entries);
    bool whole = true;
    for (size_t first = 0, end = 0; first < count && whole; first = end) {
        while (end < count && entries[end].thread == entries[first].thread)
            end++;
        whole = replay_thread(r, entries + first, entries + end);
    }
    jlt_table_clear(&r->discarded);
    free(r);
    return whole;
}
