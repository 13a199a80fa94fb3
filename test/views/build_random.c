/* Random builds against the plain definition: a moment counts for all that is on the stack. */
#include "analysis/build/build.h"
#include "analysis/report/view.h"
#include "views/build_scene.h"

enum { FILES = 4, HEADERS = 5, TEMPLATES = 3, DEEPEST = 8, STEPS = 200 };
enum { BACK_END = HEADERS + TEMPLATES, KINDS };

typedef struct expected {
    uint64_t ns[KINDS], count[KINDS], direct_ns[KINDS], all_ns, back_ns;
} expected;

static jlt_block open_kind(int kind, uint64_t variant) {
    if (kind < HEADERS)
        return build_include(test_format("/app/%d.h", kind));
    const char *name = test_format("%d<%d>", kind, (int)(variant % 3));
    return kind == BACK_END ? build_open("LLVM_OPT", "GVNPass", name)
                            : build_open("INSTANTIATION", "InstantiateClass", name);
}

static void count_moment(const int *stack, int depth, uint64_t ns, expected *sums) {
    bool open[KINDS] = {false}, in_template = false;
    for (int i = 0; i < depth; i++) {
        bool is_template = stack[i] >= HEADERS && stack[i] < BACK_END;
        sums->direct_ns[stack[i]] += is_template && !in_template ? ns : 0;
        sums->ns[stack[i]] += open[stack[i]] ? 0 : ns;
        open[stack[i]] = true;
        in_template |= is_template;
    }
    sums->all_ns += ns;
    sums->back_ns += depth && stack[depth - 1] == BACK_END ? ns : 0;
}

/* It records the steps if `sums` is NULL, and else adds them up. */
static void walk(uint64_t seed, expected *sums) {
    int stack[DEEPEST] = {0}, depth = 0;
    jlt_block blocks[DEEPEST] = {0};
    for (int step = 0; step < STEPS || depth; step++) {
        if (step < STEPS && depth < DEEPEST && (!depth || test_random(&seed) % 2)) {
            int kind = stack[depth] = (int)(test_random(&seed) % KINDS);
            uint64_t variant = test_random(&seed);
            blocks[depth++] = sums ? 0 : open_kind(kind, variant);
            if (sums)
                sums->count[kind]++;
        } else if (depth--, !sums) {
            jlt_block_end(blocks[depth]);
        }
        uint64_t ns = test_random(&seed) % 50;
        if (sums)
            count_moment(stack, depth, ns, sums);
        else
            scene_wait(ns);
    }
}

static void record_walk(const void *seed) {
    walk(*(const uint64_t *)seed, NULL);
}

static void check_header(const jlt_build *build, const jlt_build_header *header,
                         const expected *sums) {
    int kind = header->name[0] - '0';
    uint64_t chains_ns = 0;
    for (const jlt_build_chain *each = build->chains; each < build->chains + build->chain_count;
         each++)
        chains_ns += each->header == header && !each->is_inside_itself ? each->ns : 0;
    ck_assert_uint_eq(header->total_ns, sums->ns[kind]);
    ck_assert_uint_eq(chains_ns, sums->ns[kind]);
    ck_assert_uint_eq(header->inclusions, sums->count[kind]);
}

static void check(const char *match, const expected *sums) {
    jlt_view view;
    ck_assert(jlt_view_open(&view) && jlt_view_expect_match(&view, match) &&
              jlt_dataset_add_all(view.dataset, (char *[]){test_format("b")}, 1) &&
              jlt_view_roll_up(&view, match, false));
    const jlt_build *build = view.build;
    uint64_t all_ns = 0, back_ns = 0;
    for (size_t i = 0; i < build->file_count; i++) {
        all_ns += build->files[i].total_ns;
        back_ns += build->files[i].back_ns;
    }
    ck_assert_uint_eq(view.rollup.whole_ns, sums->all_ns);
    ck_assert_uint_eq(all_ns, sums->all_ns);
    ck_assert_uint_eq(back_ns, sums->back_ns);
    ck_assert_uint_eq(build->header_count, HEADERS);
    for (size_t i = 0; i < build->header_count; i++)
        check_header(build, &build->headers[i], sums);
    ck_assert_uint_eq(build->templates.count, TEMPLATES);
    for (const jlt_build_set *set = build->templates.items;
         set < build->templates.items + TEMPLATES; set++) {
        int kind = set->name[0] - '0';
        ck_assert_uint_eq(set->total_ns, sums->ns[kind]);
        ck_assert_uint_eq(set->direct_ns, sums->direct_ns[kind]);
        ck_assert_uint_eq(set->count, sums->count[kind]);
        ck_assert_uint_eq(set->files, match ? 1 : FILES);
        ck_assert_uint_ge(set->payers->most[0].ns, set->payers->most[1].ns);
    }
    jlt_view_close(&view);
}

TIMING_LOOP_TEST(files_headers_and_templates_have_the_time_spent_in_them, 8) {
    expected all = {0}, one = {0};
    for (int file = 0; file < FILES; file++) {
        uint64_t seed = (uint64_t)_i * FILES + (uint64_t)file + 1;
        build_run("b", "clang", "/app", test_format("%d.cpp", file), record_walk, &seed);
        walk(seed, &all);
        if (file == 2)
            walk(seed, &one);
    }
    check(NULL, &all);
    check("2.cpp", &one);
}
