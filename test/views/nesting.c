#include "analysis/report/view.h"
#include "views/scene.h"

enum { METHODS = 3, INSTANCES = 9, DEEPEST = 12 };

/* The plain definition: each moment counts for every instance and method that is on the stack. */
TIMING_LOOP_TEST(time_with_callees_is_the_time_spent_on_the_stack, 10) {
    uint64_t seed = (uint64_t)_i + 1, instance_ns[INSTANCES] = {0}, method_ns[METHODS] = {0};
    int stack[DEEPEST], depth = 0;
    jlt_block blocks[DEEPEST];
    scene_begin();
    for (int step = 0; step < 400 || depth; step++) {
        if (step < 400 && depth < DEEPEST && (!depth || test_random(&seed) % 2)) {
            int id = stack[depth] = (int)(test_random(&seed) % INSTANCES);
            blocks[depth++] = scene_open("A", "a", test_format("%d(%d)", id % METHODS, id));
        } else {
            jlt_block_end(blocks[--depth]);
        }
        uint64_t ns = test_random(&seed) % 3;
        unsigned instances = 0, methods = 0;
        for (int i = 0; i < depth; i++) {
            instances |= 1U << stack[i];
            methods |= 1U << stack[i] % METHODS;
        }
        for (int id = 0; id < INSTANCES; id++)
            instance_ns[id] += (instances >> id & 1) * ns;
        for (int id = 0; id < METHODS; id++)
            method_ns[id] += (methods >> id & 1) * ns;
        scene_wait(ns);
    }
    scene_end();

    test_output("cp p.jlt q.jlt");
    jlt_view view;
    ck_assert(jlt_view_open(&view) && jlt_dataset_add(view.dataset, "p.jlt") &&
              jlt_dataset_add(view.dataset, "q.jlt") && jlt_view_roll_up(&view, NULL, false));
    ck_assert_uint_eq(view.rollup.by[JLT_BY_INSTANCE].count, INSTANCES);
    for (jlt_subject subject = 1; subject <= INSTANCES; subject++) {
        int id = jlt_view_instance(&view, subject)[2] - '0';
        jlt_nest nest = jlt_nesting_get(view.nesting, subject);
        ck_assert_uint_eq(nest.with_callees_ns, 2 * instance_ns[id]);
        ck_assert_uint_eq(nest.method_with_callees_ns, 2 * method_ns[id % METHODS]);
        ck_assert_uint_eq(nest.files, 2);
    }
    jlt_view_close(&view);
}

TIMING_LOOP_TEST(a_short_ranking_is_the_start_of_the_whole_one, 5) {
    uint64_t seed = (uint64_t)_i + 1;
    scene_begin();
    for (int i = 0; i < 300; i++)
        scene_spend("A", "a", test_format("f(%d)", i), test_random(&seed) % 40 + 1);
    scene_end();
    int top = _i * 7 + 1;
    ck_assert_str_eq(test_output(REPORT "--format csv --top %d p.jlt | head -%d", top, top + 1),
                     test_output(REPORT "--format csv p.jlt | head -%d", top + 1));
}
