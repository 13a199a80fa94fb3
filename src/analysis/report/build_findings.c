#include "analysis/report/build_findings.h"

#include "analysis/build/build.h"
#include "analysis/build/paths.h"
#include "analysis/runs.h"
#include "analysis/text_table.h"

#include <stddef.h>
#include <string.h>

enum { NOTABLE_PART = 20 };

#define TRIM_PRECOMPILED "Try keeping in the precompiled header only what many files need."

static bool is_rust(const jlt_findings *f, jlt_subject subject) {
    size_t run = jlt_span_sums_subject(f->view->build->sums, subject)->first_run;
    const char *compiler =
        run ? jlt_run_fact(&f->view->dataset->runs[run - 1], JLT_FACT_COMPILER) : NULL;
    return compiler && strcmp(compiler, "rustc") == 0;
}

static const char *advise_on_file(const jlt_build_file *file, const char *compiler) {
    bool in_llvm = file->back_ns > file->front_ns;
    if (strcmp(compiler, "lld") == 0)
        return "Try ThinLTO with a cache, or no LTO while you develop.";
    if (strcmp(compiler, "rustc") == 0)
        return in_llvm ? "Try fewer generic instances, or a lower opt-level for this crate."
                       : "Try splitting the crate, or fewer macros and features.";
    if (jlt_path_is_precompiled(file->name))
        return TRIM_PRECOMPILED;
    if (in_llvm)
        return "Try a lower -O for this file, or splitting it.";
    if (file->ns[JLT_BUILD_PARSING] > file->front_ns / 2)
        return "Try including less, or a precompiled header.";
    return file->ns[JLT_BUILD_INSTANTIATION] > file->front_ns / 3
               ? "Try instantiating fewer templates in it."
               : "Try --match with its name, which shows that file alone.";
}

static void find_file(jlt_findings *f, const jlt_build *build) {
    const jlt_build_file *file = NULL;
    const char *compiler = NULL;
    for (size_t run = 1; run <= f->view->dataset->run_count; run++) {
        const jlt_build_file *each = build->file_of_run[run];
        if (each && (!file || each->total_ns > file->total_ns)) {
            file = each;
            compiler = jlt_run_fact(&f->view->dataset->runs[run - 1], JLT_FACT_COMPILER);
        }
    }
    if (!file || build->file_count < 2 || f->rollup->match ||
        file->total_ns < f->wait_ns / JLT_WASTED_PART)
        return;
    compiler = compiler ? compiler : "clang";
    const char *noun = strcmp(compiler, "rustc") == 0 ? "crate"
                       : strcmp(compiler, "lld") == 0 ? "link"
                                                      : "file";
    char runs[64] = "";
    if (file->runs > 1)
        snprintf(runs, sizeof runs, ", compiled %s times", jlt_figure_count(file->runs).text);
    bool in_llvm = file->back_ns > file->front_ns;
    jlt_findings_say(
        f, file->total_ns, jlt_evidence_named("files", file->name), advise_on_file(file, compiler),
        "The slowest %s is %s%s: %s, of which %s is in the %s end.", noun,
        jlt_phrase_name(file->name).text, runs, jlt_findings_cost(f, file->total_ns).text,
        jlt_figure_time(in_llvm ? file->back_ns : file->front_ns).text, in_llvm ? "back" : "front");
}

/* One of the project's own is what the user can change, so it wins unless it is far cheaper. */
static const jlt_build_header *costliest_header(const jlt_build *build, bool *of_all) {
    const jlt_build_header *most[JLT_HEADER_ORIGINS] = {0};
    for (const jlt_build_header *each = build->headers; each < build->headers + build->header_count;
         each++)
        if (each->matches && (!most[each->origin] || each->total_ns > most[each->origin]->total_ns))
            most[each->origin] = each;
    const jlt_build_header *own = most[JLT_HEADER_PROJECT], *system = most[JLT_HEADER_SYSTEM];
    bool own_wins = own && (!system || own->total_ns >= system->total_ns / 2);
    *of_all = !own_wins || !system || own->total_ns >= system->total_ns;
    return own_wins ? own : system;
}

/* Is it parsed only to make precompiled headers? */
static bool is_precompiled(const jlt_build *build, const jlt_build_header *header) {
    bool found = false;
    for (const jlt_build_chain *each = build->chains; each < build->chains + build->chain_count;
         each++) {
        const jlt_build_file *file = build->file_of_run[each->longest.run];
        if (each->header != header || !file)
            continue;
        if (!jlt_path_is_precompiled(file->name))
            return false;
        found = true;
    }
    return found;
}

static void find_header(jlt_findings *f, const jlt_build *build) {
    bool of_all;
    const jlt_build_header *header = costliest_header(build, &of_all);
    if (!header || !header->total_ns || header->total_ns < f->wait_ns / JLT_WASTED_PART)
        return;
    jlt_phrase advice = {"Try a precompiled header, or including it in fewer files: 'jlt why' on "
                         "it shows the include chains."};
    if (header->origin == JLT_HEADER_PROJECT && header->heaviest_ns >= header->total_ns / 3 &&
        header->heaviest)
        snprintf(advice.text, sizeof advice.text,
                 "Try moving its include of %.300s (%s) to the source files that need it, or a "
                 "precompiled header.",
                 jlt_phrase_name(header->heaviest->name).text,
                 jlt_figure_time(header->heaviest_ns).text);
    jlt_findings_say(f, header->total_ns, jlt_evidence_named("headers", header->name),
                     is_precompiled(build, header) ? TRIM_PRECOMPILED : advice.text,
                     "The %scostliest header is %s: %s with its includes, in %s.",
                     of_all ? "" : "project's ", jlt_phrase_name(header->name).text,
                     jlt_findings_cost(f, header->total_ns).text,
                     jlt_phrase_count(header->files, "file").text);
}

/* The set with the greatest figure at `offset`, or NULL if all are 0. `sum` gets their sum. */
static const jlt_build_set *greatest(jlt_build_sets sets, size_t offset, uint64_t *sum) {
    const jlt_build_set *found = NULL;
    uint64_t most = *sum = 0;
    for (const jlt_build_set *set = sets.items; set < sets.items + sets.count; set++) {
        uint64_t ns;
        memcpy(&ns, (const char *)set + offset, sizeof ns);
        *sum += ns;
        if (ns > most || (found && ns == most && strcmp(set->name, found->name) < 0)) {
            most = ns;
            found = set;
        }
    }
    return found;
}

static void find_template(jlt_findings *f, const jlt_build *build) {
    uint64_t all_ns;
    const jlt_build_set *set =
        greatest(build->templates, offsetof(jlt_build_set, direct_ns), &all_ns);
    if (!set || set->direct_ns < f->wait_ns / NOTABLE_PART)
        return;
    jlt_findings_say(
        f, set->direct_ns, jlt_evidence_named("templates", set->name),
        set->repeated_ns > 0
            ? "Try 'extern template', or using it in one source file and not in a header."
            : "Try fewer distinct arguments, or a lighter template in its place.",
        "Instantiating %s takes %s with the templates that it needs: %s in %s.",
        jlt_phrase_name(set->name).text, jlt_findings_cost(f, set->direct_ns).text,
        jlt_phrase_count(set->count, "time").text, jlt_phrase_count(set->files, "file").text);
}

static void find_specialised(jlt_findings *f, const jlt_build *build) {
    uint64_t all_ns;
    const jlt_build_set *set = greatest(build->methods, offsetof(jlt_build_set, self_ns), &all_ns);
    if (set && set->instances >= JLT_MANY && set->self_ns >= f->wait_ns / NOTABLE_PART)
        jlt_findings_say(
            f, set->self_ns, jlt_evidence_named("methods", set->name),
            is_rust(f, set->subject)
                ? "Try moving its body into an inner function that is not generic."
                : "Try moving what does not depend on its parameters out of the template.",
            "%s has %s specialisations, which take %s.", jlt_phrase_name(set->name).text,
            jlt_figure_count(set->instances).text, jlt_findings_cost(f, set->self_ns).text);
}

static void find_repeated(jlt_findings *f, const jlt_build *build) {
    uint64_t ns;
    const jlt_build_set *set = greatest(build->methods, offsetof(jlt_build_set, repeated_ns), &ns);
    if (set && ns >= f->wait_ns / JLT_WASTED_PART)
        jlt_findings_say(
            f, ns, jlt_evidence_named("methods", set->name),
            is_rust(f, set->subject)
                ? "Try a wrapper that is neither generic nor #[inline], in a crate that they share."
                : "Try moving inline functions out of headers, 'extern template', or a unity "
                  "build.",
            "Compiling the same instances again in other files takes %s. The costliest is %s: %s, "
            "in %s.",
            jlt_findings_cost(f, ns).text, jlt_phrase_name(set->name).text,
            jlt_figure_time(set->repeated_ns).text, jlt_phrase_count(set->files, "file").text);
}

static void find_discarded(jlt_findings *f, const jlt_build *build) {
    uint64_t ns;
    const jlt_build_set *set = greatest(build->methods, offsetof(jlt_build_set, discarded_ns), &ns);
    if (set && ns >= f->wait_ns / JLT_LARGE_PART)
        jlt_findings_say(
            f, ns, jlt_evidence_named("discarded", set->name),
            "Try fewer layers of small wrappers, or less optimisation while you develop.",
            "LLVM spends %s on functions that get no machine code, as they are inlined "
            "or dropped. The costliest is %s: %s.",
            jlt_findings_cost(f, ns).text, jlt_phrase_name(set->name).text,
            jlt_figure_time(set->discarded_ns).text);
}

jlt_phrase jlt_findings_build_advice(const jlt_findings *f, jlt_subject subject) {
    const jlt_sum *worst = jlt_rollup_worst_cell(f->rollup, subject);
    const jlt_name *zone = jlt_rollup_zone(f->rollup, worst ? worst->zone : 0);
    if (jlt_build_phase_of(zone) >= JLT_BUILD_OPTIMISER)
        return (jlt_phrase){
            "Try splitting the function, or keeping its large callees out of line."};
    if (strstr(zone->zone.name, "Evaluate") || strstr(zone->zone.name, "ConstantExpr"))
        return (jlt_phrase){"Try computing it at run time, or in one source file only."};
    return (jlt_phrase){"Try 'jlt why' on it, to see what needs it and what it pulls in."};
}

void jlt_findings_of_build(jlt_findings *f) {
    const jlt_build *build = f->view->build;
    find_file(f, build);
    find_header(f, build);
    find_template(f, build);
    find_specialised(f, build);
    find_repeated(f, build);
    find_discarded(f, build);
}
