/* Every view of the run-time profiler, on one run whose figures are known. */
#include "export/fixture.h"

#include <string.h>

#define MS UINT64_C(1000000)
#define REPORT TEST_JLT " report "
#define QUERY TEST_JLT " query --format csv "

static jlt_frame enter(const char *instance, jlt_entered how, uint64_t ms) {
    jlt_frame frame = jlt_routine_enter(jlt_subject_intern(instance, "m", "t.jl", 7), how);
    spend(ms * MS);
    return frame;
}

/* main() has grow() compiled, calls it four deep, where it collects, and then calls cos thrice. */
static void record_calls(void) {
    start();
    ck_assert_int_eq(jlt_profile_set_path("t.jlt"), 0); /* anew, to begin on the test's clock */
    jlt_thread_describe("worker", 7);
    jlt_profiler_start();
    jlt_frame outermost = enter("main()", JLT_ENTERED_DIRECTLY, 10);
    jlt_allocation_add(jlt_heap_type_intern("</script><img src=x>"), 32);
    jlt_frame compile = enter("grow()", JLT_ENTERED_COMPILER, 12);
    jlt_frame inner = enter("leaf()", JLT_ENTERED_COMPILER, 0);
    span("COMPILE", "compile", "leaf()", 8 * MS);
    jlt_routine_exit(inner);
    jlt_routine_exit(compile);
    static const jlt_entered hows[] = {JLT_ENTERED_BY_DISPATCH, JLT_ENTERED_DIRECTLY,
                                       JLT_ENTERED_INLINE, JLT_ENTERED_INLINE};
    jlt_frame frames[4];
    for (int i = 0; i < 4; i++) {
        frames[i] = enter("grow()", hows[i], 10);
        jlt_allocation_add(jlt_heap_type_intern("Node"), 32);
    }
    jlt_gc_begin();
    spend(5 * MS);
    jlt_gc_end(4000, 2000);
    jlt_routine_exit(frames[0]);
    for (int i = 0; i < 3; i++)
        jlt_routine_exit(enter("cos", JLT_ENTERED_NATIVE, 5));
    jlt_routine_invalidated(jlt_subject_intern("grow()", "m", "t.jl", 7));
    jlt_routine_exit(outermost);
    spend(10 * MS);
    finish();
}

static void assert_answer(const char *sql, const char *rows) {
    test_write_file("sql", sql);
    test_output(QUERY "\"$(cat sql)\" t.jlt >answer");
    ck_assert_str_eq(test_output("tail -n +2 answer | tr -d '\\r' | tr '\\n' ' '"), rows);
}

TIMING_TEST(the_tables_hold_the_exact_figures) {
    record_calls();
    assert_answer("SELECT instance, kind, entries, direct, dispatched, inlined, "
                  "inclusive_ns / 1000000, exclusive_ns / 1000000, gc_ns / 1000000, allocations, "
                  "bytes, invalidations, overhead_ns FROM routines",
                  "[outside],outside,0,0,0,0,100,10,0,0,0,0, "
                  "main(),routine,1,1,0,0,90,10,0,1,32,0, "
                  "[compiler],compiler,2,0,0,0,20,20,0,0,0,0, "
                  "grow(),routine,4,1,1,2,45,45,5,4,128,1, "
                  "cos,native,3,0,0,0,15,15,0,0,0,0, ");
    assert_answer("SELECT id, parent, depth, caller, instance, compiled, inclusive_ns / 1000000, "
                  "first_entry_ns / 1000000 FROM calls",
                  "1,,0,,[outside],,100,0 2,1,1,[outside],main(),,90,0 "
                  "3,2,2,main(),[compiler],grow(),20,10 4,3,3,[compiler],[compiler],leaf(),8,22 "
                  "5,2,2,main(),grow(),,45,30 6,2,2,main(),cos,,15,75 ");
    assert_answer("SELECT caller, entries, inclusive_ns FROM callers WHERE callee = 'grow()'",
                  "main(),1,45000000 grow(),3,0 ");
    assert_answer("SELECT instance, file, line, count, bytes FROM allocations WHERE type = 'Node'",
                  "grow(),t.jl,7,4,128 ");
    assert_answer("SELECT call, count FROM call_allocations", "2,1 5,4 ");
    assert_answer("SELECT instance, thread, sequence, duration_ns, retained_bytes, freed_bytes "
                  "FROM gcs",
                  "grow(),1,1,5000000,4000,2000 ");
    assert_answer("SELECT thread, parent, name, total_ns, compile_ns, gc_ns FROM threads",
                  "1,7,worker,100000000,20000000,5000000 ");
}

TIMING_TEST(files_merge_by_routine) {
    record_calls();
    test_output("cp t.jlt u.jlt");
    test_assert_contains(test_output(QUERY "\"SELECT entries, bytes, (SELECT count(*) FROM calls) "
                                           "FROM routines WHERE instance = 'grow()'\" t.jlt u.jlt"),
                         "8,256,12");
    test_assert_contains(test_output(EXPORT "folded t.jlt u.jlt"), "main();grow() 80000000\n");
}

TIMING_TEST(the_report_has_a_section_for_each_question) {
    record_calls();
    char *text = test_output("COLUMNS=120 " REPORT "t.jlt | tr -s ' \\n' ' '");
    test_assert_contains(text, "Run time: 100 ms of thread time, of which 20.0 ms compiling and "
                               "5.00 ms in 1 collection. 8 calls; 5 allocations of 160 B.");
    test_assert_contains(text,
                         "Routines 45.0 ms 45.0% 5.00 ms 45.0 ms 4 1 2 grow() (1 invalidation)");
    test_assert_contains(text, "cos (native)");
    test_assert_contains(text, "45.0 ms 1 1 0 main() grow()");
    test_assert_contains(text, "Allocated types 128 B 4 1 Node");
    test_assert_contains(text, "128 B 4 Node grow()");
    test_assert_contains(text, "1 4.00 kB 2.00 kB 1 grow()");
    ck_assert_str_eq(test_output(REPORT "--by caller --match cos --format csv t.jlt | tr -d '\\r'"),
                     "inclusive_ns,entries,direct,dispatched,inlined,caller,callee\n"
                     "15000000,3,0,0,0,main(),cos\n");
    test_assert_contains(test_output(REPORT "--match Node t.jlt"), "128 B");
    test_need_program("python3");
    ck_assert_str_eq(test_output(REPORT
                                 "--format json --sort count t.jlt | python3 -c \"import "
                                 "json, sys; r = json.load(sys.stdin); print(r['routines'][1]"
                                 "['instance'], r['threads'][0]['parent'])\""),
                     "cos 7\n");
}

TIMING_TEST(the_report_gives_the_profilers_own_cost) {
    ck_assert_int_eq(jlt_profile_set_path("t.jlt"), 0);
    jlt_profiler_start();
    for (int i = 0; i < 1000; i++)
        jlt_routine_exit(enter("f()", JLT_ENTERED_DIRECTLY, 0));
    finish();
    test_assert_contains(test_output(REPORT "t.jlt"), " ns per call");
    assert_answer("SELECT overhead_ns BETWEEN 1 AND exclusive_ns FROM routines", "1 1 ");
}

TIMING_TEST(folded_stacks_and_pprof_carry_time_and_allocations) {
    record_calls();
    ck_assert_str_eq(test_output(EXPORT "folded t.jlt"),
                     "[outside] 10000000\nmain() 10000000\nmain();[compiler] grow() 12000000\n"
                     "main();[compiler] grow();[compiler] leaf() 8000000\nmain();grow() 40000000\n"
                     "main();grow();[collector] 5000000\nmain();cos 15000000\n");
    ck_assert_str_eq(test_output(EXPORT "folded --measure alloc_space t.jlt"),
                     "main() 32\nmain();grow() 128\n");
    ck_assert_str_eq(test_output(EXPORT "folded --measure time t.jlt"),
                     "leaf();COMPILE: compile 8000000\n");
    test_need_program("go");
    test_output(EXPORT "pprof -o t.pb.gz t.jlt");
    test_assert_contains(test_output("go tool pprof -top t.pb.gz"), "of 100ms total");
    test_assert_contains(
        test_output("go tool pprof -top -lines -alloc_objects t.pb.gz | tr -s ' '"),
        "4 80.00% 80.00% 4 80.00% grow() t.jl:7");
}

TIMING_TEST(a_path_deeper_than_a_stack_keeps_its_time) {
    start();
    jlt_profiler_start();
    for (int i = 0; i < 9000; i++)
        enter(test_format("%d", i), JLT_ENTERED_DIRECTLY, i >= 8190);
    finish();
    ck_assert_str_eq(test_output(EXPORT "folded t.jlt | awk -F'[; ]' '{ print NF - 1, $NF }'"),
                     "8191 1000000\n8192 809000000\n");
    test_output(EXPORT "pprof -o out t.jlt");
}

TIMING_TEST(the_page_shows_calls) {
    record_calls();
    test_output(EXPORT "html -o t.html t.jlt");
    test_output("%s", browser_command("page.js", "calls t.html"));
}

TEST(a_profile_without_calls_says_how_to_get_them) {
    static const char *const commands[] = {REPORT "--by routine", QUERY "'SELECT * FROM gcs'",
                                           EXPORT "folded --measure entries"};
    for (int i = 0; i < 3; i++) {
        test_result result = test_run("%s " OLD_PROFILE, commands[i]);
        ck_assert_int_eq(result.status, 1);
        test_assert_contains(result.err, "jlt run --instrument");
    }
    ck_assert_ptr_null(strstr(test_output(REPORT OLD_PROFILE), "Run time"));
    ck_assert_int_eq(test_run(EXPORT "folded --measure weight " OLD_PROFILE).status, 2);
    ck_assert_int_eq(test_run(EXPORT "html --measure time " OLD_PROFILE).status, 2);
}
