/* Names, the flame graphs, the heat map and the run-time section of the page. */
#include "export/firefox.h"
#include "export/fixture.h"

#define MS UINT64_C(1000000)

enum { LEVELS = 50 };

static void record_compiles(void) {
    span("GC", "collection", "[collections]", 5000 * MS);
    span("LLVM_OPT", "GVNPass", test_format("long(%0400d, End)", 0), 400 * MS);
    span("LLVM_OPT", "GVNPass", "medium(Vector{Float64}, Dict{String, Int64}, Tail)", 100 * MS);
    for (int i = 1; i <= 40; i++)
        span("LLVM_OPT", i % 2 ? "SROAPass" : "LICMPass", test_format("f(T%d)", i), i * MS / 4);
    jlt_block blocks[LEVELS];
    for (int i = 0; i < LEVELS; i++) {
        blocks[i] = begin("INFERENCE", "infer", test_format("level%d()", i + 1));
        spend(20 * MS);
    }
    for (int i = LEVELS; i--;)
        jlt_block_end(blocks[i]);
}

static jlt_frame enter(const char *name, uint64_t ms) {
    jlt_frame frame =
        jlt_routine_enter(jlt_subject_intern(name, "f", "t.jl", 7), JLT_ENTERED_DIRECTLY);
    spend(ms * MS);
    return frame;
}

/* main() calls f(T1) to f(T20), which each allocate a Node, and a routine with a long name. */
static void record_calls(void) {
    jlt_profiler_start();
    jlt_frame outermost = enter("main()", 100);
    jlt_allocation_add(jlt_heap_type_intern("Big"), 500);
    for (int i = 1; i <= 20; i++) {
        jlt_frame frame = enter(test_format("f(T%d)", i), i);
        jlt_allocation_add(jlt_heap_type_intern("Node"), 32);
        jlt_routine_exit(frame);
    }
    jlt_routine_exit(enter(test_format("run(%0400d, End)", 0), 200));
    jlt_routine_exit(outermost);
}

static void record(void) {
    start();
    record_compiles();
    record_calls();
    finish();
    test_output(EXPORT "html -o t.html t.jlt");
}

TIMING_TEST(names_copy_whole_and_each_view_lives_in_the_address) {
    record();
    test_output("%s", browser_command("views.js", "t.html"));
}

/* Both are on line 7. The one in b.jl is the lighter, and comes last. */
TIMING_TEST(each_link_tells_namesakes_apart) {
    start();
    jlt_subject twins[] = {jlt_subject_intern("twin()", "twin", "a.jl", 7),
                           jlt_subject_intern("twin()", "twin", "b.jl", 7)};
    for (int i = 0; i < 2; i++) {
        jlt_block block = jlt_block_begin(jlt_zone_intern("LLVM_OPT", "GVNPass"), twins[i]);
        spend((i ? 100 : 300) * MS);
        jlt_block_end(block);
    }
    jlt_profiler_start();
    for (int i = 0; i < 2; i++) {
        jlt_frame frame = jlt_routine_enter(twins[i], JLT_ENTERED_DIRECTLY);
        spend((i ? 100 : 300) * MS);
        jlt_routine_exit(frame);
    }
    finish();
    test_output(EXPORT "html -o t.html t.jlt");
    test_output("%s", browser_command("namesakes.js", "t.html"));
}

TIMING_TEST(firefox_restores_each_view_from_a_link) {
    record();
    test_output(TEST_JLT " diff --format html -o d.html t.jlt t.jlt");
    ASSERT_FIREFOX_SHOWS(
        {"t.html", "#flame-zoom=level20()", "#flame .more", "12 more levels above"},
        {"t.html", "#timeline-span=1.0-0", "#timeline-selected", "GC: collection"},
        {"d.html", "#q=medium", "#changes tbody td", "medium(Vector{Float64}"},
        {"d.html", "#flame-zoom=level20()", "#flame .more", "more levels above"},
        {"t.html", "#heat-sort=LLVM_OPT:+SROAPass", "#heat tbody th", "f(T39)"},
        {"t.html", "#calls-tab=types&calls-sel=type:Node", "#calls-detail", "640 B in 20"});
}

TIMING_TEST(the_report_totals_allocations_by_type) {
    record();
    test_output("cp t.jlt u.jlt");
    const char *report = TEST_JLT " report --by type --format csv";
    ck_assert_str_eq(test_output("%s t.jlt u.jlt | tr -d '\\r'", report),
                     "bytes,count,routines,type\n1280,40,20,Node\n1000,2,1,Big\n");
    ck_assert_str_eq(test_output("%s --match Bi t.jlt | tr -d '\\r'", report),
                     "bytes,count,routines,type\n500,1,1,Big\n");
}
