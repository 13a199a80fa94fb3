#include "annotate/samples.h"

#include "jl_timing/bytes.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>

/* Symbols are numbered from 1, as the set of names does. 0 is a failure, for want of memory. */
typedef uint32_t symbol_id;

typedef struct sample {
    uint64_t number; /* from 1, among those that count */
    const jlt_process *process;
    uint64_t time, period;
} sample;

typedef struct counter {
    jlt_samples *samples;
    jlt_buffer symbols;
    jlt_map hits, calls;
    bool chains_have_addresses;

    jlt_buffer chainless; /* the samples that came with no frame */
    size_t next_chainless;

    /* The sample in hand. */
    bool counts;
    sample sample;
    symbol_id callee; /* of the last frame, or 0 before the first */
} counter;

const char *jlt_code_kind_name(jlt_code_kind kind) {
    static const char *const names[JLT_KINDS] = {"generated code", "runtime", "LLVM",       "libc",
                                                 "kernel",         "other",   "unaccounted"};
    return names[kind];
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static bool is_kernel_address(uint64_t address) {
    return address >> 63;
}

/* perf calls anonymous memory after the map that would describe it. */
static bool is_anonymous(const char *file) {
    return starts_with(file, "/tmp/perf-") || starts_with(file, "//") ||
           starts_with(file, "/memfd:") || (file[0] != '/' && strcmp(file, "[vdso]") != 0);
}

static jlt_code_kind kind_of(const counter *c, const jlt_script_event *frame) {
    static const struct {
        const char *start;
        jlt_code_kind kind;
    } libraries[] = {{"jitted-", JLT_KIND_GENERATED}, {"libLLVM", JLT_KIND_LLVM},
                     {"libjulia", JLT_KIND_RUNTIME},  {"libjl_timing", JLT_KIND_RUNTIME},
                     {"libgc.", JLT_KIND_RUNTIME},    {"libc.", JLT_KIND_LIBC},
                     {"libc-", JLT_KIND_LIBC},        {"libm.", JLT_KIND_LIBC},
                     {"libm-", JLT_KIND_LIBC},        {"libpthread", JLT_KIND_LIBC},
                     {"ld-", JLT_KIND_LIBC},          {"[vdso]", JLT_KIND_KERNEL},
                     {"sys.so", JLT_KIND_RUNTIME}};
    if (is_kernel_address(frame->address))
        return JLT_KIND_KERNEL;
    if (is_anonymous(frame->file))
        return frame->name ? JLT_KIND_GENERATED : JLT_KIND_UNACCOUNTED;
    for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++)
        if (starts_with(basename(frame->file), libraries[i].start))
            return libraries[i].kind;
    if (frame->name && starts_with(frame->name, "llvm::"))
        return JLT_KIND_LLVM;
    const char *executable = c->sample.process ? c->sample.process->executable : NULL;
    return executable && strcmp(executable, frame->file) == 0 ? JLT_KIND_RUNTIME : JLT_KIND_OTHER;
}

static jlt_sampled_symbol *symbol_at(const counter *c, symbol_id id) {
    return JLT_ITEMS(c->symbols, jlt_sampled_symbol) + id - 1;
}

/* Two symbols of one name differ in `place`. If it is new, the symbol is stored as given. */
static symbol_id intern(counter *c, jlt_sampled_symbol symbol, uint64_t place) {
    jlt_name_set *set = &c->samples->names.of[JLT_SUBJECTS];
    symbol_id id = jlt_name_intern(set, (jlt_name){.subject = {symbol.name, NULL, symbol.library},
                                                   .line = (int)(place & INT_MAX)});
    if (id > JLT_ITEM_COUNT(c->symbols, jlt_sampled_symbol)) {
        symbol.name = jlt_name_get(set, id)->subject.instance;
        symbol.library = jlt_name_get(set, id)->subject.file;
        jlt_put_bytes(&c->symbols, &symbol, sizeof symbol);
    }
    return c->symbols.failed ? 0 : id;
}

static symbol_id generated_symbol(counter *c, jlt_dump_file *dump, size_t number) {
    jlt_dumped_function *function = &dump->content.functions[number];
    if (!function->symbol)
        function->symbol = intern(c,
                                  (jlt_sampled_symbol){.name = function->name,
                                                       .library = dump->path,
                                                       .kind = JLT_KIND_GENERATED,
                                                       .named = true,
                                                       .dump = &dump->content,
                                                       .function = function},
                                  number);
    return function->symbol;
}

static symbol_id resolve(counter *c, const jlt_script_event *frame, uint64_t *offset) {
    bool in_kernel = is_kernel_address(frame->address);
    bool in_file = !in_kernel && frame->file[0] == '/' && !starts_with(frame->file, "/tmp/perf-");
    /* In a chain, some versions of perf give offsets in files. No file is this large. */
    c->chains_have_addresses |= in_file && frame->in_chain && frame->address >> 40;
    bool is_offset = frame->in_chain && !c->chains_have_addresses;
    const jlt_mapping *mapping =
        in_file ? jlt_process_mapping(c->sample.process, frame->file, frame->address, is_offset)
                : NULL;
    uint64_t address =
        frame->address + (mapping && is_offset ? mapping->address - mapping->offset : 0);

    /* A return address may lie just past its function. Where the kernel broke in, it is exact. */
    bool returns = c->callee && symbol_at(c, c->callee)->kind != JLT_KIND_KERNEL;
    jlt_dump_file *dump;
    const jlt_placement *placement =
        in_kernel ? NULL
                  : jlt_process_code(c->sample.process, address - returns, c->sample.time, &dump);
    if (placement && (!mapping || !frame->name || mapping->time <= placement->from)) {
        *offset = address - placement->start;
        return generated_symbol(c, dump, placement->function);
    }

    *offset = frame->name ? frame->offset : 0;
    uint64_t start = address - *offset + (mapping ? mapping->offset - mapping->address : 0);
    jlt_code_kind kind = kind_of(c, frame);
    return intern(c,
                  (jlt_sampled_symbol){.name = frame->name ? frame->name : "[unknown]",
                                       .library = kind == JLT_KIND_UNACCOUNTED ? "" : frame->file,
                                       .kind = kind,
                                       .named = frame->name,
                                       .in_file = mapping && frame->name,
                                       .file_offset = start},
                  frame->name && (mapping || !is_offset || in_kernel) ? start : 0);
}

/* Recursion counts once for each sample, whose number is the stamp. */
static bool count_frame(counter *c, const jlt_script_event *frame) {
    uint64_t offset, stamp = c->sample.number;
    symbol_id id = resolve(c, frame, &offset);
    if (!id)
        return false;
    jlt_count *tally = c->callee ? jlt_counts_at(&c->calls, jlt_key_of(id - 1, c->callee - 1))
                                 : jlt_counts_at(&c->hits, jlt_key_of(id - 1, (uint32_t)offset));
    if (!tally)
        return false;
    tally->count += tally->stamp != stamp;
    tally->stamp = stamp;
    jlt_sampled_symbol *symbol = symbol_at(c, id);
    if (!c->callee) {
        symbol->samples++;
        symbol->period += c->sample.period;
    }
    if (symbol->stamp != stamp) {
        symbol->stamp = stamp;
        symbol->chain_samples++;
        symbol->chain_period += c->sample.period;
    }
    c->samples->has_chains |= frame->in_chain;
    c->callee = id;
    return true;
}

static bool end_sample(counter *c) {
    if (c->counts && !c->callee)
        jlt_put_bytes(&c->chainless, &c->sample, sizeof c->sample);
    c->counts = false;
    return !c->chainless.failed;
}

/* "cpu-clock" stands for "cpu-clock:u" and "cpu-clock/period=1000/" too. */
static bool is_event(const char *name, const char *wanted) {
    return starts_with(name, wanted) && strchr(":/", name[strlen(wanted)]);
}

static bool begin_sample(counter *c, const jlt_script_event *event) {
    jlt_samples *samples = c->samples;
    if (!end_sample(c) || (!samples->event && !(samples->event = strdup(event->name))))
        return false;
    c->counts = is_event(event->name, samples->event);
    if (!c->counts)
        return samples->other_event || (samples->other_event = strdup(event->name));
    c->sample = (sample){++samples->count, jlt_processes_find(&samples->processes, event->pid),
                         event->time, event->size};
    c->callee = 0;
    samples->period += event->size;
    return true;
}

static bool out_of_memory(jlt_samples *samples) {
    snprintf(samples->error, sizeof samples->error, "out of memory");
    return false;
}

static bool visit(const jlt_script_event *event, void *context) {
    counter *c = context;
    switch (event->kind) {
    case JLT_SCRIPT_SAMPLE:
        return begin_sample(c, event) || out_of_memory(c->samples);
    case JLT_SCRIPT_FRAME:
        return !c->counts || count_frame(c, event) || out_of_memory(c->samples);
    case JLT_SCRIPT_LOST:
        c->samples->lost += event->size;
        return true;
    default:
        return jlt_processes_apply(&c->samples->processes, event);
    }
}

static bool count_next_chainless(counter *c, const jlt_script_event *frame) {
    c->sample = JLT_ITEMS(c->chainless, sample)[c->next_chainless++];
    c->callee = 0;
    return count_frame(c, frame) || out_of_memory(c->samples);
}

static bool visit_again(const jlt_script_event *event, void *context) {
    counter *c = context;
    if (event->kind == JLT_SCRIPT_SAMPLE) {
        c->counts = is_event(event->name, c->samples->event);
        c->sample.number += c->counts;
    }
    bool wanted = event->kind == JLT_SCRIPT_FRAME && c->counts &&
                  c->next_chainless < JLT_ITEM_COUNT(c->chainless, sample) &&
                  JLT_ITEMS(c->chainless, sample)[c->next_chainless].number == c->sample.number;
    return !wanted || count_next_chainless(c, event);
}

/*
 * In code without frame pointers a chain holds any words. Where one looks like a marker of perf's,
 * perf drops the whole chain, and tells the sample's place only when it is asked for no chains.
 */
static bool count_chainless(counter *c, const char *path) {
    static const jlt_script_event nowhere = {JLT_SCRIPT_FRAME, .file = ""};
    if (!end_sample(c))
        return out_of_memory(c->samples);
    size_t count = JLT_ITEM_COUNT(c->chainless, sample);
    c->sample.number = 0;
    bool going = !count || jlt_script_read(path, false, visit_again, c, c->samples->error);
    while (going && c->next_chainless < count)
        going = count_next_chainless(c, &nowhere);
    return going;
}

static int compare_keys(const void *a, const void *b) {
    return JLT_ORDER(((const jlt_count *)a)->key, ((const jlt_count *)b)->key);
}

/* A copy of the entries in the order of their keys, which the caller frees; or NULL. */
static jlt_count *sort_counts(const jlt_map *counts, size_t *count) {
    jlt_count *all = calloc(jlt_map_count(counts) + 1, sizeof *all);
    *count = 0;
    if (!all)
        return NULL;
    for (const jlt_count *each = jlt_map_first(counts); each; each = jlt_map_next(each))
        all[(*count)++] = *each;
    qsort(all, *count, sizeof *all, compare_keys);
    return all;
}

static bool hand_over(counter *c) {
    jlt_samples *samples = c->samples;
    size_t hit_count;
    if (!(samples->hits = sort_counts(&c->hits, &hit_count)) ||
        !(samples->calls = sort_counts(&c->calls, &samples->call_count)))
        return out_of_memory(samples);
    for (size_t i = hit_count; i-- > 0;) {
        jlt_sampled_symbol *symbol = symbol_at(c, (symbol_id)(samples->hits[i].key >> 32) + 1);
        symbol->hits = &samples->hits[i];
        symbol->hit_count++;
    }
    samples->timed = samples->event && (is_event(samples->event, "cpu-clock") ||
                                        is_event(samples->event, "task-clock"));
    return true;
}

bool jlt_samples_read(const char *path, const char *event, jlt_samples *samples) {
    *samples = (jlt_samples){.processes = {.recording = path, .error = samples->error}};
    if (event && !(samples->event = strdup(event)))
        return out_of_memory(samples);
    struct stat info;
    if (stat(path, &info) == 0)
        samples->written = info.st_mtim;
    counter c = {.samples = samples};
    bool whole = jlt_script_read(path, true, visit, &c, samples->error) &&
                 jlt_processes_check(&samples->processes) && count_chainless(&c, path) &&
                 hand_over(&c);
    samples->symbols = JLT_ITEMS(c.symbols, jlt_sampled_symbol);
    samples->symbol_count = JLT_ITEM_COUNT(c.symbols, jlt_sampled_symbol);
    free(c.chainless.data);
    jlt_map_clear(&c.hits);
    jlt_map_clear(&c.calls);
    return whole;
}

void jlt_samples_clear(jlt_samples *samples) {
    jlt_processes_clear(&samples->processes);
    jlt_names_free(&samples->names);
    free(samples->event);
    free(samples->other_event);
    free(samples->symbols);
    free(samples->calls);
    free(samples->hits);
    *samples = (jlt_samples){0};
}

static int compare_symbols(const void *a, const void *b) {
    const jlt_sampled_symbol *x = *(void *const *)a, *y = *(void *const *)b;
    int order =
        x->samples != y->samples ? JLT_ORDER(y->samples, x->samples) : strcmp(x->name, y->name);
    return order ? order : JLT_ORDER(x, y);
}

const jlt_sampled_symbol **jlt_samples_rank(const jlt_samples *samples) {
    const jlt_sampled_symbol **ranked = calloc(samples->symbol_count + 1, sizeof(void *));
    size_t count = 0;
    for (size_t i = 0; ranked && i < samples->symbol_count; i++)
        if (samples->symbols[i].samples)
            ranked[count++] = &samples->symbols[i];
    if (count)
        qsort(ranked, count, sizeof(void *), compare_symbols);
    return ranked;
}
