#include "analysis/report/julia_findings.h"

#include "analysis/report/causes.h"
#include "analysis/report/packages.h"
#include "analysis/report/workers.h"
#include "analysis/text_table.h"

#include <string.h>

enum { MOST_PACKAGES = 3, MOST_LINKS = 6 };

static bool is_large(const jlt_findings *f, uint64_t ns) {
    return ns && ns >= f->wait_ns / JLT_LARGE_PART;
}

/* ---- Precompiling -------------------------------------------------------------------------- */

typedef struct diagnosis {
    const char *work, *advice;
} diagnosis;

static diagnosis diagnose_worker(const jlt_wall_time *time) {
    uint64_t loading = jlt_wall_sum(time, JLT_PHASE_STARTUP, JLT_PHASE_LOADING);
    uint64_t source = jlt_wall_sum(time, JLT_PHASE_PARSING, JLT_PHASE_METHODS);
    uint64_t compiling = jlt_wall_sum(time, JLT_PHASE_INFERENCE, JLT_PHASE_IMAGES);
    uint64_t running = time->ns[JLT_PHASE_RUN];
    if (compiling >= source && compiling >= loading && compiling >= running)
        return (diagnosis){"compiling", "Try a smaller precompile workload there."};
    if (source >= loading && source >= running)
        return (diagnosis){"on its source", "Try generating fewer or smaller definitions there."};
    return running >= loading
               ? (diagnosis){"running its top-level code", "Try doing less there."}
               : (diagnosis){"starting and loading", "Try fewer dependencies in the chain."};
}

static uint64_t busy_ns(const jlt_worker *worker) {
    return worker->time.wall_ns - worker->time.ns[JLT_PHASE_WAITING];
}

static void say_chain(jlt_findings *f, const jlt_workers *workers) {
    char chain[MOST_LINKS * 160] = "";
    const jlt_worker *slowest = workers->items;
    for (size_t i = 0; i < workers->chain_length; i++) {
        const jlt_worker *each = &workers->items[i];
        slowest = busy_ns(each) > busy_ns(slowest) ? each : slowest;
        size_t used = strlen(chain);
        if (i + 1 < MOST_LINKS || i + 1 == workers->chain_length)
            snprintf(chain + used, sizeof chain - used, "%s%.120s",
                     i >= MOST_LINKS ? ", ..., "
                     : i             ? ", "
                                     : "",
                     jlt_phrase_name(each->package).text);
    }
    uint64_t ns = workers->chain_ns;
    diagnosis found = diagnose_worker(&slowest->time);
    jlt_findings_say(
        f, f->is_precompile ? UINT64_MAX : ns, jlt_evidence_named("workers", slowest->package),
        found.advice,
        "Precompiling %s takes %s of wall time. The chain that sets it is %s. %s works "
        "for %s, mostly %s.",
        jlt_phrase_count(workers->count, "package").text, jlt_figure_time(ns).text, chain,
        jlt_phrase_name(slowest->package).text, jlt_figure_time(busy_ns(slowest)).text, found.work);
}

static void find_workers(jlt_findings *f, const jlt_wall_time *wall) {
    jlt_workers workers;
    f->failed |= !jlt_workers_find(f->view, &workers);
    uint64_t ns = workers.chain_ns;
    f->is_precompile = ns > wall->wall_ns / 2;
    if (workers.count && !f->rollup->match && ns >= wall->wall_ns / JLT_LARGE_PART)
        say_chain(f, &workers);
    free(workers.items);
}

/* ---- Packages ------------------------------------------------------------------------------ */

static uint64_t load_ns(const jlt_package *package) {
    return package->require_ns + package->image_self_ns + package->verify_self_ns +
           package->init_ns;
}

static void say_import(jlt_findings *f, const jlt_package *package) {
    const struct {
        uint64_t ns;
        const char *what, *advice;
    } parts[] = {
        {package->init_ns, "its __init__",
         "Try a lighter __init__, which leaves work to the first use."},
        {package->image_self_ns, "its image",
         "Try loading it only where it is needed, as in a package extension, or a smaller "
         "precompile workload in it."},
        {package->verify_self_ns, "verifying its cached code",
         "Try concrete types in its precompiled code: each abstract call is checked as it loads."},
        {package->require_ns, "finding it and checking its cache",
         "Try a shorter load path, or Pkg.gc() to remove old caches."}};
    size_t most = 0;
    for (size_t i = 1; i < sizeof parts / sizeof *parts; i++)
        most = parts[i].ns > parts[most].ns ? i : most;
    uint64_t ns = load_ns(package);
    jlt_findings_say(f, ns, jlt_evidence_named("packages", package->name), parts[most].advice,
                     "Loading %s takes %s, of which %s is %s.", jlt_phrase_name(package->name).text,
                     jlt_findings_cost(f, ns).text, jlt_figure_time(parts[most].ns).text,
                     parts[most].what);
}

static void find_packages(jlt_findings *f) {
    jlt_packages all;
    f->failed |= !jlt_packages_find(f->view, JLT_ORDER_TOTAL, &all);
    uint64_t loading_ns = 0, loaded = 0, said = 0;
    const jlt_package *compiled = NULL;
    for (const jlt_package *each = all.items; each < all.items + all.count; each++) {
        uint64_t ns = load_ns(each);
        loading_ns += ns;
        loaded += each->image_ns > 0;
        if (is_large(f, ns) && said++ < MOST_PACKAGES)
            say_import(f, each);
        if (!each->comes_with_julia && strcmp(each->name, "Main") != 0 &&
            (!compiled || each->compile_ns > compiled->compile_ns))
            compiled = each;
    }
    if (!said && is_large(f, loading_ns))
        jlt_findings_say(f, loading_ns, jlt_evidence_named("packages", NULL),
                         "Try fewer dependencies: '--by package' lists them.",
                         "Loading %s takes %s, and none stands out.",
                         jlt_phrase_count(loaded, "package").text,
                         jlt_findings_cost(f, loading_ns).text);
    if (compiled && is_large(f, compiled->compile_ns))
        jlt_findings_say(f, compiled->compile_ns, jlt_evidence_named("packages", compiled->name),
                         jlt_findings_precompile_advice(f, compiled->name).text,
                         "Compiling the methods of %s takes %s, in %s.",
                         jlt_phrase_name(compiled->name).text,
                         jlt_findings_cost(f, compiled->compile_ns).text,
                         jlt_phrase_count(compiled->instances, "instance").text);
    free(all.items);
}

/* ---- Statements, call sites and definitions ------------------------------------------------ */

static void say_statement(jlt_findings *f, const jlt_sum *statement) {
    const jlt_name *name = jlt_rollup_subject(f->rollup, statement->subject);
    const jlt_sum *worst = jlt_rollup_worst_cell(f->rollup, statement->subject);
    const jlt_name *zone = jlt_rollup_zone(f->rollup, worst->zone);
    jlt_phase phase = jlt_phase_of(zone);
    const char *macro = strncmp(zone->zone.name, JLT_ZONE_MACRO, strlen(JLT_ZONE_MACRO)) == 0
                            ? zone->zone.name + strlen(JLT_ZONE_MACRO)
                            : NULL;
    const char *what = "Lowering the statement at",
               *advice = "Try splitting it into smaller functions: lowering grows faster than the "
                         "size of a statement, most of all with closures.";
    if (macro) {
        what = "Macro expansion at";
        advice =
            "Try a macro that does less, or move the code into a package, which expands it once.";
    } else if (phase == JLT_PHASE_PARSING) {
        what = "Parsing";
        advice = "Try keeping data out of source files, or move the code into a package.";
    } else if (phase == JLT_PHASE_LOWERING && worst->spans >= JLT_MANY) {
        what = "Lowering the code that is evaluated again and again from";
        advice = "Try one generic definition in place of many generated ones.";
    } else if (phase == JLT_PHASE_METHODS) {
        what = "Defining the methods at";
        advice = "Try fewer methods, or narrower signatures, which overlap and invalidate less.";
    }
    jlt_findings_say(f, worst->self_ns, jlt_evidence_of("statements", statement), advice,
                     "%s %s takes %s%s%s.", what,
                     jlt_phrase_place(name->subject.file, name->line).text,
                     jlt_findings_cost(f, worst->self_ns).text, macro ? ", in " : "",
                     jlt_phrase_name(macro ? macro : "").text);
}

static void find_source(jlt_findings *f, jlt_sum_list statements) {
    uint64_t ns = 0;
    for (size_t i = 0; i < statements.count; i++)
        ns += statements.items[i].self_ns;
    const jlt_sum *worst = jlt_findings_greatest(f, statements, NULL, UINT64_MAX);
    if (worst && is_large(f, worst->self_ns))
        say_statement(f, worst);
    else if (worst && is_large(f, ns))
        jlt_findings_say(
            f, ns, jlt_evidence_of("statements", worst),
            f->is_precompile ? "Try generating fewer definitions: '--by statement' ranks them."
                             : "Try moving the code into a package, which Julia lowers once.",
            "Parsing, lowering and defining methods take %s. No statement stands out; "
            "the costliest is at %s.",
            jlt_findings_cost(f, ns).text, jlt_cause_title(f->view, worst->subject).text);
}

static bool has_title(const jlt_rollup *rollup, const jlt_sum *sum, const char *start) {
    const jlt_name *name = jlt_rollup_subject(rollup, sum->subject);
    const char *title = name->subject.instance + jlt_subject_title_offset(name->kind);
    return strncmp(title, start, strlen(start)) == 0;
}

/* The calls of top-level code are entry points, which have findings of their own. */
static bool is_in_an_instance(const jlt_rollup *rollup, const jlt_sum *sum) {
    return has_title(rollup, sum, JLT_CALL_IN);
}

static bool is_in_a_generator(const jlt_rollup *rollup, const jlt_sum *sum) {
    return has_title(rollup, sum, JLT_CALL_GENERATOR);
}

static void find_generator(jlt_findings *f, jlt_sum_list calls) {
    const jlt_sum *call = jlt_findings_greatest(f, calls, is_in_a_generator, JLT_LARGE_PART);
    if (call)
        jlt_findings_say(
            f, call->total_ns, jlt_evidence_of("call_sites", call),
            "Try a lighter generator: plain loops over vectors need less compiling than "
            "closures and tuples.",
            "Compiling what is called %s%s takes %s, in %s.",
            jlt_cause_title(f->view, call->subject).text, jlt_findings_place(f, call).text,
            jlt_findings_cost(f, call->total_ns).text, jlt_phrase_count(call->spans, "call").text);
}

static void find_call(jlt_findings *f, jlt_sum_list calls) {
    const jlt_sum *call = jlt_findings_greatest(f, calls, is_in_an_instance, JLT_LARGE_PART);
    if (!call)
        return;
    const char *own_code = f->view->reached_from[call->subject];
    jlt_phrase advice = {"Try a type at this line, as in x::T or a concrete field or element type, "
                         "so that the callee is known and can be precompiled with its caller."};
    if (call->spans >= JLT_MANY)
        advice = (jlt_phrase){"Try a type at this line, so that fewer types reach it, or "
                              "@nospecialize in the callee."};
    else if (own_code)
        advice = jlt_findings_precompile_advice(f, NULL);
    jlt_findings_say(f, call->total_ns, jlt_evidence_of("call_sites", call), advice.text,
                     "Run-time dispatch %s%s has to compile %s, which takes %s.%s%s%s",
                     jlt_cause_title(f->view, call->subject).text, jlt_findings_place(f, call).text,
                     jlt_phrase_count(call->spans, "callee").text,
                     jlt_findings_cost(f, call->total_ns).text,
                     own_code ? " It is reached from " : "",
                     jlt_own_code_phrase(own_code, true).text, own_code ? "." : "");
}

static void find_definition(jlt_findings *f, jlt_sum_list definitions) {
    uint64_t ns = 0;
    for (size_t i = 0; i < definitions.count; i++)
        ns += definitions.items[i].total_ns;
    const jlt_sum *worst = jlt_findings_greatest(f, definitions, NULL, UINT64_MAX);
    if (!worst || ns < f->wait_ns / JLT_WASTED_PART)
        return;
    jlt_phrase title = jlt_cause_title(f->view, worst->subject), part = {"All of it"};
    if (definitions.count > 1)
        snprintf(part.text, sizeof part.text, "Of that, %s", jlt_figure_time(worst->total_ns).text);
    const char *package = f->view->packages[worst->subject];
    const char *advice = "Try making that change before the code first runs.";
    if (strcmp(title.text, JLT_UNKNOWN_DEFINITION) == 0)
        advice = "The cause is not known. Try 'jlt why' on a recompiled instance, for its callers.";
    else if (strcmp(title.text, JLT_EARLIER_DEFINITION) == 0)
        advice = "Try a precompile workload that runs this code.";
    else if (strcmp(title.text, JLT_UNATTACHED_DEFINITION) == 0)
        advice = "Try JLTiming.attach() at the start of the session, to learn which.";
    else if (package && strcmp(package, "Main") == 0)
        advice = "Try a narrower signature, or defining it before the code first runs.";
    else if (package)
        advice = "Try a narrower signature, or concrete types in the code that it invalidated.";
    jlt_findings_say(f, ns, jlt_evidence_of("invalidations", worst), advice,
                     "Compiling invalidated code again takes %s. %s is due to %s%s.",
                     jlt_findings_cost(f, ns).text, part.text, title.text,
                     jlt_findings_place(f, worst).text);
}

static void find_among(jlt_findings *f, jlt_subject_kind kind,
                       void (*find)(jlt_findings *f, jlt_sum_list causes)) {
    jlt_sum_list causes;
    f->failed |= !jlt_causes_find(f->view, kind, &causes);
    find(f, causes);
    free(causes.items);
}

void jlt_findings_of_julia(jlt_findings *f) {
    const jlt_wall_time *wall = jlt_wall_total(f->view->wall);
    if (wall)
        find_workers(f, wall);
    find_packages(f);
    find_among(f, JLT_SUBJECT_SOURCE, find_source);
    find_among(f, JLT_SUBJECT_CALL, find_call);
    find_among(f, JLT_SUBJECT_CALL, find_generator);
    find_among(f, JLT_SUBJECT_DEFINITION, find_definition);
}

/* ---- The rest ------------------------------------------------------------------------------ */

void jlt_findings_of_rest(jlt_findings *f) {
    const jlt_wall_time *wall = jlt_wall_total(f->view->wall);
    if (!wall || f->rollup->match)
        return;
    const struct {
        uint64_t ns;
        const char *what, *advice;
    } parts[] = {
        {wall->ns[JLT_PHASE_RUN], "The program's own run time",
         "Try 'jlt record --perf', which shows where it runs."},
        {wall->ns[JLT_PHASE_STARTUP], "Starting and ending Julia",
         "Try doing more in each session: no change to the code shortens it."},
        {wall->ns[JLT_PHASE_COLLECTIONS], "Garbage collection", "Try allocating less."},
        {wall->ns[JLT_PHASE_WAITING], "Waiting for tasks or processes, in loading or in a macro,",
         "What for is not known. Try 'jlt query' on the subsystem WAITING, which says where."},
        {f->items.size ? 0 : jlt_wall_sum(wall, JLT_PHASE_INFERENCE, JLT_PHASE_OTHER_COMPILE),
         "Compiling, spread over many instances,", NULL}};
    size_t most = 0;
    for (size_t i = 1; i < sizeof parts / sizeof *parts; i++)
        most = parts[i].ns > parts[most].ns ? i : most;
    jlt_phrase precompile = jlt_findings_precompile_advice(f, NULL);
    if (!f->items.size || parts[most].ns > wall->wall_ns / 3)
        jlt_findings_say(f, parts[most].ns, jlt_evidence_named("wall", NULL),
                         parts[most].advice ? parts[most].advice : precompile.text,
                         "%s takes %s, %s of the wall time.", parts[most].what,
                         jlt_figure_time(parts[most].ns).text,
                         jlt_figure_share(parts[most].ns, wall->wall_ns).text);
}
