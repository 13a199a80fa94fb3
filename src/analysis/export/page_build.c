/* What links the files of a build to its headers and instances, and its headers to each other. */
#include "analysis/build/tables.h"
#include "analysis/export/page_writer.h"

enum { OF_EACH_FILE = 20, OF_EACH_SUBJECT = 3, CHAIN_ROWS = 5, INCLUDE_ROWS = 8 };

/* What one file spent on one subject. */
typedef struct cost {
    const jlt_build_file *file;
    jlt_subject subject;
    bool is_header;
    uint64_t ns;
} cost;

static int by_file_and_subject(const void *left, const void *right) {
    const cost *a = left, *b = right;
    return JLT_ORDER(a->file, b->file) ?: JLT_ORDER(a->subject, b->subject);
}

static int costliest_first(const void *left, const void *right) {
    const cost *a = left, *b = right;
    return JLT_ORDER(b->ns, a->ns) ?: by_file_and_subject(a, b);
}

/* Runs with one name are one file. Returns how many costs there are, costliest first. */
static size_t list_costs(const jlt_build *build, size_t visits, cost *costs) {
    size_t count = 0, merged = 0;
    for (size_t i = 0; i < visits; i++) {
        const jlt_subject_visit *visit = &JLT_ITEMS(build->sums->visits, jlt_subject_visit)[i];
        const jlt_build_header *header = jlt_build_header_of(build, visit->subject);
        if (build->file_of_run[visit->run] && visit->ns)
            costs[count++] =
                (cost){build->file_of_run[visit->run], visit->subject, header, visit->ns};
    }
    qsort(costs, count, sizeof *costs, by_file_and_subject);
    for (size_t i = 0; i < count; i++) {
        if (merged && by_file_and_subject(&costs[merged - 1], &costs[i]) == 0)
            costs[merged - 1].ns += costs[i].ns;
        else
            costs[merged++] = costs[i];
    }
    qsort(costs, merged, sizeof *costs, costliest_first);
    return merged;
}

/* The costliest headers and instances of each file, and the costliest files of each of those. */
static void put_costs(jlt_page *p, const jlt_build *build) {
    size_t visits = JLT_ITEM_COUNT(build->sums->visits, jlt_subject_visit);
    cost *costs = calloc(visits + 1, sizeof *costs);
    size_t *of_file = calloc(2 * build->file_count + 1, sizeof *of_file);
    size_t *of_subject = calloc(p->subject_count + 1, sizeof *of_subject);
    p->failed |= !costs || !of_file || !of_subject;
    size_t count = costs && of_file && of_subject ? list_costs(build, visits, costs) : 0;
    jlt_json_out_open_list(p->json, "fileCosts");
    for (size_t i = 0; i < count; i++) {
        const cost *each = &costs[i];
        size_t in_file = of_file[2 * (size_t)(each->file - build->files) + each->is_header]++;
        if (of_subject[each->subject]++ >= OF_EACH_SUBJECT && in_file >= OF_EACH_FILE)
            continue;
        jlt_page_put_name(p, each->file->name);
        jlt_page_put_subject(p, each->subject);
        jlt_json_out_number(p->json, each->ns);
    }
    yajl_gen_array_close(p->json);
    free(costs);
    free(of_file);
    free(of_subject);
}

static const jlt_build_header *header_of(const jlt_build_chain *chain, bool outer) {
    if (!outer)
        return chain->header;
    return chain->parent ? chain->parent->header : NULL;
}

static int by_header(const void *left, const void *right, void *outer) {
    const jlt_build_chain *a = *(const jlt_build_chain *const *)left,
                          *b = *(const jlt_build_chain *const *)right;
    return JLT_ORDER((uintptr_t)header_of(a, *(bool *)outer),
                     (uintptr_t)header_of(b, *(bool *)outer))
               ?: JLT_ORDER(a, b);
}

/*
 * For each header, the chains that lead to it or, with `outer`, what it includes. Each table is
 * made from a build that has only the chains it needs, so that all of them take one pass.
 */
static void put_header_tables(jlt_page *p, const jlt_build *build, const char *key, bool outer) {
    size_t count = build->chain_count;
    const jlt_build_chain **order = (const jlt_build_chain **)calloc(count + 1, sizeof(void *));
    jlt_build part = *build;
    part.chains = calloc(count + 1, sizeof *part.chains);
    p->failed |= !order || !part.chains;
    jlt_json_out_open_list(p->json, key);
    if (order && part.chains) {
        for (size_t i = 0; i < count; i++)
            order[i] = &build->chains[i];
        qsort_r((void *)order, count, sizeof(void *), by_header, &outer);
        for (size_t i = 0; i < count;) {
            const jlt_build_header *header = header_of(order[i], outer);
            for (part.chain_count = 0; i < count && header_of(order[i], outer) == header; i++)
                part.chains[part.chain_count++] = *order[i];
            if (!header)
                continue;
            yajl_gen_array_open(p->json);
            jlt_page_put_name(p, header->name);
            jlt_page_put_grid(p,
                              outer ? jlt_build_includes_grid(&part, header, INCLUDE_ROWS)
                                    : jlt_build_chains_grid(&part, header, CHAIN_ROWS),
                              true);
            yajl_gen_array_close(p->json);
        }
    }
    yajl_gen_array_close(p->json);
    free((void *)order);
    free(part.chains);
}

static void put_header_subjects(jlt_page *p, const jlt_build *build) {
    jlt_json_out_open_list(p->json, "headerSubjects");
    for (jlt_subject subject = 1; subject < p->subject_count; subject++) {
        const jlt_build_header *header = jlt_build_header_of(build, subject);
        if (header) {
            jlt_page_put_subject(p, subject);
            jlt_page_put_name(p, header->name);
        }
    }
    yajl_gen_array_close(p->json);
}

void jlt_page_put_build(jlt_page *p) {
    const jlt_build *build = p->view->build;
    put_costs(p, build);
    put_header_subjects(p, build);
    put_header_tables(p, build, "includeChains", false);
    put_header_tables(p, build, "includes", true);
}
