#include "analysis/export/page_timeline.h"

#include "analysis/build/build.h"
#include "analysis/export/json_out.h"
#include "analysis/report/timeline.h"
#include "analysis/report/workers.h"

enum { CLOCK_SLACK_NS = 1000 * 1000 * 1000 };

/* What is known of one run. */
typedef struct process {
    const jlt_run *run;
    const jlt_step *step;
    const jlt_worker *worker;
    const jlt_bar *bars, *bars_end;
    bool has_spans;
    uint64_t began, ended;      /* dates */
    uint64_t first, first_date; /* the start of its first span, on its own clock and as a date */
} process;

/* Numbers the names that are used, from 0. */
typedef struct numbering {
    uint32_t *of_id; /* 1 too high */
    jlt_buffer ids;
} numbering;

typedef struct writer {
    const jlt_view *view;
    yajl_gen json;
    numbering zones;
    bool failed;
} writer;

static uint64_t least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static uint64_t since(uint64_t time, uint64_t origin) {
    return time - least(time, origin);
}

/* A trace has no dates, and the spans of a host with a clock of its own do not fit them. */
static void set_dates(process *p) {
    const jlt_profile *profile = &p->run->profile;
    uint64_t last = p->bars < p->bars_end && !profile->open_block_count ? 0 : profile->end;
    p->first = UINT64_MAX;
    for (const jlt_bar *bar = p->bars; bar < p->bars_end; bar++) {
        p->first = least(p->first, bar->start);
        last = bar->end > last ? bar->end : last;
    }
    for (size_t i = 0; i < profile->open_block_count; i++)
        p->first = least(p->first, profile->open_blocks[i].start);
    p->has_spans = p->first != UINT64_MAX;
    p->first_date = p->began = profile->process.began;
    p->ended = p->began + jlt_process_wall_ns(&profile->process);
    if (!p->has_spans)
        return;
    uint64_t date = profile->start_date + p->first - profile->start;
    if (p->began && date + CLOCK_SLACK_NS >= p->began && date <= p->ended + CLOCK_SLACK_NS)
        p->first_date = date;
    if (p->ended == p->began)
        p->ended = p->first_date + since(last, p->first);
}

static void put_number(writer *w, numbering *n, uint32_t id) {
    if (!n->of_id[id]) {
        jlt_put_bytes(&n->ids, &id, sizeof id);
        n->of_id[id] = (uint32_t)JLT_ITEM_COUNT(n->ids, uint32_t);
    }
    jlt_json_out_number(w->json, n->of_id[id] - 1);
}

static void put_bar(writer *w, const process *p, const jlt_bar *bar) {
    jlt_json_out_number(w->json, bar->start - p->first);
    jlt_json_out_number(w->json, since(bar->end, bar->start));
    jlt_json_out_number(w->json, bar->depth);
    jlt_json_out_number(w->json, bar->merged);
    if (bar->merged) {
        jlt_json_out_number(w->json, bar->work_ns);
    } else {
        put_number(w, &w->zones, bar->zone);
        jlt_json_out_number(w->json, bar->subject);
    }
}

static void open_track(writer *w, uint32_t thread, bool is_open) {
    yajl_gen_array_open(w->json);
    jlt_json_out_number(w->json, thread);
    jlt_json_out_number(w->json, is_open);
}

static void put_threads(writer *w, const process *p) {
    const jlt_profile *profile = &p->run->profile;
    jlt_json_out_open_list(w->json, "tracks");
    for (const jlt_bar *bar = p->bars; bar < p->bars_end;) {
        uint32_t thread = bar->thread;
        open_track(w, thread, false);
        for (; bar < p->bars_end && bar->thread == thread; bar++)
            put_bar(w, p, bar);
        yajl_gen_array_close(w->json);
    }
    for (size_t i = 0; i < profile->open_block_count; i++) {
        const jlt_open_block *block = &profile->open_blocks[i];
        open_track(w, block->thread, true);
        put_bar(w, p,
                &(jlt_bar){block->start, profile->end, .depth = block->depth, .zone = block->zone,
                           .subject = block->subject});
        yajl_gen_array_close(w->json);
    }
    yajl_gen_array_close(w->json);
    jlt_json_out_open_list(w->json, "threads");
    for (const jlt_profile_thread *thread = profile->threads;
         thread < profile->threads + profile->thread_count; thread++) {
        yajl_gen_array_open(w->json);
        jlt_json_out_number(w->json, thread->id);
        jlt_json_out_text(w->json, thread->name ? thread->name : "");
        yajl_gen_array_close(w->json);
    }
    yajl_gen_array_close(w->json);
}

static void put_label(writer *w, const process *p) {
    const jlt_build *build = w->view->build;
    const jlt_build_file *file =
        build ? build->file_of_run[p->run - w->view->dataset->runs + 1] : NULL;
    if (file)
        jlt_json_out_text_field(w->json, "file", file->name);
    if (p->worker) {
        jlt_json_out_text_field(w->json, "package", p->worker->package);
        jlt_json_out_text_field(w->json, "label", p->worker->package);
    } else if (p->step || p->run->profile.process.short_command) {
        char *label = jlt_step_label(p->step ? p->step : &(jlt_step){.run = p->run});
        w->failed |= !label;
        jlt_json_out_text_field(w->json, "label", label ? label : "");
        free(label);
    } else {
        jlt_json_out_text_field(w->json, "label", file ? file->name : p->run->path);
    }
}

static void put_process(writer *w, const process *p, uint64_t origin) {
    yajl_gen_map_open(w->json);
    put_label(w, p);
    jlt_json_out_number_field(w->json, "pid", p->run->profile.process.pid);
    jlt_json_out_number_field(w->json, "start", p->began - origin);
    jlt_json_out_number_field(w->json, "length", since(p->ended, p->began));
    if (p->step) {
        jlt_json_out_number_field(w->json, "work", p->step->work_ns);
        jlt_json_out_number_field(w->json, "waitedOn", p->step->chain_ns);
    }
    if (p->worker)
        jlt_json_out_number_field(w->json, "chainStep", p->worker->step);
    if (p->run->profile.past_limit)
        jlt_json_out_number_field(w->json, "pastLimit", 1);
    if (p->has_spans) {
        jlt_json_out_number_field(w->json, "firstSpan", p->first_date - origin);
        put_threads(w, p);
    }
    yajl_gen_map_close(w->json);
}

static bool is_drawn(const process *p) {
    return p->has_spans || p->began;
}

/* Only the processes of one file share a clock, and only if they have dates. */
static bool share_clock(const process *a, const process *b) {
    return a->run->file == b->run->file && a->began && b->began;
}

/* Writes the first process and those that share its clock, and returns the next one. */
static const process *put_input(writer *w, const process *first, const process *limit) {
    const process *end = first + 1;
    while (end < limit && (!is_drawn(end) || share_clock(first, end)))
        end++;
    uint64_t origin = UINT64_MAX;
    for (const process *p = first; p < end; p++)
        if (is_drawn(p))
            origin = least(origin, least(p->began, p->first_date));
    yajl_gen_map_open(w->json);
    jlt_json_out_text_field(w->json, "path", first->run->path);
    jlt_json_out_open_list(w->json, "processes");
    for (const process *p = first; p < end; p++)
        if (is_drawn(p))
            put_process(w, p, origin);
    yajl_gen_array_close(w->json);
    yajl_gen_map_close(w->json);
    return end;
}

static void put_zones(const writer *w) {
    const jlt_name_set *names = w->view->dataset->names.of;
    jlt_json_out_open_list(w->json, "zones");
    for (size_t i = 0; i < JLT_ITEM_COUNT(w->zones.ids, uint32_t); i++) {
        const jlt_name *zone =
            jlt_name_get(&names[JLT_ZONES], JLT_ITEMS(w->zones.ids, uint32_t)[i]);
        yajl_gen_array_open(w->json);
        jlt_json_out_text(w->json, zone->zone.subsystem);
        jlt_json_out_text(w->json, zone->zone.name);
        jlt_json_out_number(w->json, jlt_zone_is_waiting(zone));
        yajl_gen_array_close(w->json);
    }
    yajl_gen_array_close(w->json);
}

static void describe(process *all, const jlt_dataset *dataset, const jlt_bars *bars,
                     const jlt_timeline *timeline, const jlt_workers *workers) {
    for (size_t i = 0; i < JLT_ITEM_COUNT(bars->items, jlt_bar); i++) {
        const jlt_bar *bar = &JLT_ITEMS(bars->items, jlt_bar)[i];
        if (!all[bar->run].bars)
            all[bar->run].bars = bar;
        all[bar->run].bars_end = bar + 1;
    }
    for (size_t i = 0; i < timeline->count; i++)
        all[timeline->steps[i].run - dataset->runs].step = &timeline->steps[i];
    for (size_t i = 0; i < workers->count; i++)
        all[workers->items[i].run - dataset->runs].worker = &workers->items[i];
    for (size_t i = 0; i < dataset->run_count; i++) {
        all[i].run = &dataset->runs[i];
        set_dates(&all[i]);
    }
}

static void put_all(writer *w, const process *all, uint64_t grain_ns) {
    yajl_gen_map_open(w->json);
    jlt_json_out_number_field(w->json, "grain", grain_ns);
    jlt_json_out_open_list(w->json, "inputs");
    for (const process *p = all, *end = all + w->view->dataset->run_count; p < end;)
        p = is_drawn(p) ? put_input(w, p, end) : p + 1;
    yajl_gen_array_close(w->json);
    put_zones(w);
    yajl_gen_map_close(w->json);
}

static numbering start_numbering(const jlt_name_set *names) {
    return (numbering){.of_id = calloc((size_t)jlt_name_count(names) + 1, sizeof(uint32_t))};
}

/* False if memory ran out. */
static bool end_numbering(numbering *n) {
    free(n->of_id);
    free(n->ids.data);
    return !n->ids.failed;
}

bool jlt_page_timeline_write(const jlt_view *view, const jlt_bars *bars, FILE *out) {
    const jlt_dataset *dataset = view->dataset;
    writer w = {.view = view,
                .json = jlt_json_out_create(out, true),
                .zones = start_numbering(&dataset->names.of[JLT_ZONES])};
    process *all = calloc(dataset->run_count + 1, sizeof *all);
    jlt_timeline timeline = {0};
    jlt_workers workers = {0};
    bool whole = all && w.json && w.zones.of_id && !bars->items.failed &&
                 jlt_timeline_find(dataset, &timeline) && jlt_workers_find(view, &workers);
    if (whole) {
        describe(all, dataset, bars, &timeline, &workers);
        fputs("<script id=\"timeline-data\" type=\"application/json\">", out);
        put_all(&w, all, bars->grain_ns);
        fputs("</script>\n", out);
    }
    free(workers.items);
    jlt_timeline_clear(&timeline);
    free(all);
    if (w.json)
        yajl_gen_free(w.json);
    whole &= end_numbering(&w.zones);
    return whole && !w.failed;
}
