/* The headers of a build, and the chains that lead to them, under their names within the project.
 */
#include "analysis/build/parts.h"

#include "analysis/build/paths.h"

#include <string.h>

/* NULL when out of memory. */
static jlt_build_header *row_for(jlt_build *build, jlt_subject subject) {
    size_t run;
    char *path = jlt_build_header_path(build->sums, subject, &run);
    if (!path)
        return NULL;
    const char *root = jlt_build_root(build, run);
    bool is_system = jlt_path_is_system(path, root);
    char *name = is_system ? jlt_path_include_name(path) : strdup(jlt_path_within(root, path));
    jlt_build_header **known = name ? (jlt_build_header **)jlt_map_at(&build->header_names, name,
                                                                      strlen(name), sizeof(void *))
                                    : NULL;
    free(name);
    free(path);
    if (known && !*known) {
        *known = &build->headers[build->header_count++];
        **known =
            (jlt_build_header){.name = jlt_map_key((void *)known),
                               .subject = subject,
                               .origin = is_system ? JLT_HEADER_INDIRECT : JLT_HEADER_PROJECT};
    }
    return known ? *known : NULL;
}

static bool name_headers(jlt_build *build) {
    const jlt_name_set *subjects = &build->sums->dataset->names.of[JLT_SUBJECTS];
    size_t limit = (size_t)jlt_name_count(subjects) + 1, count = 0;
    for (jlt_subject subject = 1; subject < limit; subject++)
        count += jlt_name_get(subjects, subject)->kind == JLT_SUBJECT_HEADER;
    build->headers = calloc(count + 1, sizeof *build->headers);
    build->header_of = (jlt_build_header **)calloc(limit, sizeof(void *));
    if (!build->headers || !build->header_of)
        return false;
    for (jlt_subject subject = 1; subject < limit; subject++)
        if (jlt_name_get(subjects, subject)->kind == JLT_SUBJECT_HEADER &&
            !(build->header_of[subject] = row_for(build, subject)))
            return false;
    return true;
}

/* Cells count the inclusions that were too short for the timeline too. */
static void add_cells(jlt_build *build) {
    const jlt_rollup *rollup = build->rollup;
    JLT_EACH_SUBJECT(&rollup->snapshot->table, each) {
        jlt_build_header *header = build->header_of[each->subject];
        if (!header)
            continue;
        header->matches |= rollup->subject_matches[each->subject];
        JLT_EACH_CELL(each, cell) {
            if (!jlt_zone_is_inclusion(jlt_rollup_zone(rollup, cell->zone)))
                continue;
            jlt_row row;
            jlt_cell_read(cell, &row, NULL);
            header->inclusions += row.count;
            header->total_ns += row.total_ns;
        }
        if (!rollup->nesting)
            continue;
        jlt_nest nest = jlt_nesting_get(rollup->nesting, each->subject);
        header->files += nest.files ? nest.files : 1;
        if (nest.with_callees_ns >
            jlt_nesting_get(rollup->nesting, header->subject).with_callees_ns)
            header->subject = each->subject;
    }
}

static bool leads_through(const jlt_build_chain *chain, const jlt_build_header *header) {
    while (chain && chain->header != header)
        chain = chain->parent;
    return chain;
}

/* The cell of a path counts its own recursion once, but not what another path of the name did. */
static void discount_wrapped(jlt_build *build, const jlt_include *includes, size_t index) {
    const jlt_include *include = &includes[index];
    jlt_build_header *header = build->header_of[include->header];
    bool is_wrapped = false;
    for (uint32_t outer = include->parent; outer; outer = includes[outer].parent) {
        if (includes[outer].header == include->header)
            return;
        is_wrapped |= build->header_of[includes[outer].header] == header;
    }
    if (!is_wrapped)
        return;
    header->total_ns -= include->ns < header->total_ns ? include->ns : header->total_ns;
    header->inclusions -= include->count < header->inclusions ? include->count : 0;
}

static bool merge_chains(jlt_build *build) {
    const jlt_include *includes = JLT_ITEMS(build->sums->includes, jlt_include);
    size_t count = JLT_ITEM_COUNT(build->sums->includes, jlt_include);
    jlt_build_chain **chain_of = (jlt_build_chain **)calloc(count + 1, sizeof(void *));
    build->chains = calloc(count + 1, sizeof *build->chains);
    jlt_map known = {0};
    bool whole = chain_of && build->chains;
    for (size_t i = 1; whole && i < count; i++) {
        const jlt_build_chain *parent = chain_of[includes[i].parent];
        jlt_build_header *header = build->header_of[includes[i].header];
        const void *const key[] = {parent, header};
        jlt_build_chain **slot =
            (jlt_build_chain **)jlt_map_at(&known, (const void *)key, sizeof key, sizeof(void *));
        if (!(whole = slot != NULL))
            break;
        if (!*slot) {
            *slot = &build->chains[build->chain_count++];
            **slot = (jlt_build_chain){.parent = parent,
                                       .header = header,
                                       .is_inside_itself = leads_through(parent, header)};
        }
        jlt_build_chain *chain = chain_of[i] = *slot;
        chain->count += includes[i].count;
        chain->ns += includes[i].ns;
        if (!chain->longest.run || includes[i].longest.ns > chain->longest.ns)
            chain->longest = includes[i].longest;
        if (chain->is_inside_itself)
            discount_wrapped(build, includes, i);
    }
    jlt_map_clear(&known);
    free((void *)chain_of);
    return whole;
}

/* What each header spends on each that it includes, over all chains. */
static bool add_edges(jlt_build *build) {

    jlt_map edges = {0};
    bool whole = true;
    for (size_t i = 0; whole && i < build->chain_count; i++) {
        const jlt_build_chain *chain = &build->chains[i];
        jlt_build_header *header = chain->header;
        if (!header)
            continue;
        jlt_build_header *outer = chain->parent ? chain->parent->header : NULL;
        if (header->origin == JLT_HEADER_INDIRECT &&
            (!outer || outer->origin == JLT_HEADER_PROJECT))
            header->origin = JLT_HEADER_SYSTEM;
        header->from_sources += outer ? 0 : chain->count;
        if (!outer || chain->is_inside_itself)
            continue;
        outer->self_ns -= chain->ns < outer->self_ns ? chain->ns : outer->self_ns;
        const void *const key[] = {outer, header};
        uint64_t *ns = jlt_map_at(&edges, (const void *)key, sizeof key, sizeof *ns);
        if (!(whole = ns != NULL))
            break;
        if ((*ns += chain->ns) > outer->heaviest_ns) {
            outer->heaviest = header;
            outer->heaviest_ns = *ns;
        }
    }
    jlt_map_clear(&edges);
    return whole;
}

bool jlt_build_list_headers(jlt_build *build) {
    if (!name_headers(build))
        return false;
    add_cells(build);
    if (!merge_chains(build))
        return false;
    for (jlt_build_header **each = (jlt_build_header **)jlt_map_first(&build->header_names); each;
         each = (jlt_build_header **)jlt_map_next((const void *)each)) {
        jlt_build_header *header = *each;
        header->self_ns = header->total_ns;
        /* A wrapper and what it wraps have both counted the file. */
        header->files = header->files < header->inclusions ? header->files : header->inclusions;
    }

    return add_edges(build);
}
