/* jlt annotate on real recordings, with perf's own tools as the reference. */
#include "perf/recording.h"

#include <stdlib.h>
#include <string.h>

enum { ENOUGH = 40 };

/* perf lists an address that has no symbol by itself. */
static char *sums_by_name(const char *lines, const char *pattern) {
    test_write_file("lines", lines);
    return test_output("grep -E '%s' lines | grep -vE '^[0-9]+ (0x|0000|.unknown.)' | "
                       "awk '{ n = $1; $1 = \"\"; sum[$0] += n } "
                       "END { for (name in sum) print sum[name] name }' | sort",
                       pattern);
}

/* Returns them. */
static char *assert_counts_equal_perfs(const char *pattern) {
    char *ours = sums_by_name(annotated_symbols("perf.data"), pattern);
    inject();
    ck_assert_str_eq(ours, sums_by_name(perf_report("jitted.data", "sym"), pattern));
    return ours;
}

/* A function that runs gets about 400 samples. The first of a `longer` scene runs twice. */
static const struct {
    const char *options, *scene, *names[4];
    bool longer;
} scenes[] = {
    {"", "many 1000", {"f0(Int64)", "f999(Int64)"}, false},
    {"", "moved", {"mover()", "squatter()"}, true},
    {"-g", "reused", {"second()", "first()"}, true},
    {"-c 400000", "threads 10", {"left0(Int64)", "right10(Int64)"}, false},
    {"", "forked", {"parent()", "child()", "inherited()", "heirloom()"}, false},
};

LOOP_TEST(perf_names_every_function_and_annotate_gives_the_same_counts,
          sizeof scenes / sizeof *scenes) {
    record(scenes[_i].options, test_format(CODE_HOST " %s", scenes[_i].scene));
    char *counts = assert_counts_equal_perfs(".");
    for (int i = 0; i < 4 && scenes[_i].names[i]; i++)
        ck_assert_int_ge(count_of(counts, scenes[_i].names[i]), ENOUGH);
    if (scenes[_i].longer)
        ck_assert_int_gt(count_of(counts, scenes[_i].names[0]),
                         count_of(counts, scenes[_i].names[1]));
}

/* Its frame pointer leads to a return address of -1, for which perf drops the whole chain. */
TEST(a_sample_whose_chain_is_dropped_keeps_its_symbol) {
    test_write_file("wild.c",
                    "__attribute__((noinline)) void wild(long turns) {\n"
                    "    static long frame[] = {0, -1};\n"
                    "    __asm__ volatile(\"xchg %1, %%rbp; 1: dec %0; jne 1b; xchg %1, %%rbp\"\n"
                    "                     : \"+c\"(turns) : \"d\"(frame));\n"
                    "}\n"
                    "int main(void) { wild(500000000); }\n");
    test_output(TEST_CC " -o wild wild.c");
    record("-g", "./wild");
    ck_assert_int_ge(count_of(assert_counts_equal_perfs(" wild$"), "wild"), ENOUGH);
}

LLVM_TEST(every_table_adds_up_and_unlogged_code_is_unaccounted) {
    record("", CODE_HOST " unlogged");
    char *total = test_output(PERF " script -F ip | wc -l");
    ck_assert_str_eq(
        annotate("--disasm-top all perf.data",
                 "[sum(r['samples'] for r in t) for t in (kinds, libraries, symbols)]"),
        test_format("%s%s%s", total, total, total));
    char *kinds = annotate(NULL, "['%(samples)d %(kind)s' % k for k in kinds]");
    ck_assert_int_ge(count_of(kinds, "generated code"), ENOUGH);
    ck_assert_int_ge(count_of(kinds, "unaccounted"), ENOUGH);
    ck_assert_str_eq(annotate(NULL, "sum(l['samples'] for l in lines)"),
                     test_format("%ld\n", count_of(kinds, "generated code")));
    ck_assert_str_eq(
        annotate(NULL,
                 "{sum(i['samples'] for i in instructions if i['rank'] == rank) == "
                 "symbols[rank - 1]['samples'] for rank in {i['rank'] for i in instructions}}"),
        "{True}\n");
}

LLVM_TEST(the_listing_puts_each_instruction_under_its_line) {
    test_write_file("toy.src", "enter\n\t square\033[2J\r\ncount down\nleave\nreturn");
    record("", CODE_HOST " moved");
    char *listing = test_output(TEST_JLT " annotate --by instruction --match mover perf.data | "
                                         "sed -E '1,/^mover/d; s/^ +[0-9,]+ +[0-9.]+%%//' | "
                                         "tail -n +2 | tr -s ' '");
    ck_assert_str_eq(listing, " toy.src:1 enter\n +0 pushq %rbp\n +1 movq %rsp, %rbp\n"
                              " toy.src:2 square\\x1b[2J\n +4 imulq %rax, %rax\n"
                              " toy.src:3 count down\n +8 decq %rdi\n +b jne +4\n"
                              " toy.src:4 leave\n +d popq %rbp\n"
                              " toy.src:5 return\n +e retq\n");
}

/* With call chains, perf gives a place in a library as an offset in its file. */
LLVM_LOOP_TEST(a_function_of_an_executable_is_disassembled_as_by_objdump, 4) {
    test_write_file("hot.c", "__attribute__((noinline)) void hot(long n) {\n"
                             "    for (volatile long i = 0; i < n; i++) {}\n"
                             "}\n"
                             "int main(void) { hot(50000000); }\n");
    test_output("gcc -O1 %s hot.c -o 'a (b) c'", _i % 2 ? "-no-pie" : "");
    record(_i / 2 ? "-g" : "", "'./a (b) c'");
    ck_assert_str_eq(annotate("--disasm-top 1 perf.data", "[i['offset'] for i in instructions]"),
                     test_output("objdump --disassemble=hot --no-show-raw-insn 'a (b) c' | "
                                 "sed -n 's/^ *\\([0-9a-f]*\\):\t.*/0x\\1/p' | "
                                 "while read at; do echo $((at - ${first:=$at})); done"));
    ck_assert_str_eq(annotate(NULL, "symbols[0]['kind'], instructions[-1]['instruction']"),
                     "('runtime', 'retq')\n");
    if (_i == 0)
        test_assert_contains(test_output("touch 'a (b) c' && " TEST_JLT " annotate perf.data"),
                             "No disassembly: its file has changed since the recording");
}

TEST(graphviz_reads_the_call_graph_with_its_names_as_text) {
    test_need_program("dot");
    record("-g", CODE_HOST " calls");
    test_output(TEST_JLT " annotate --format dot perf.data >calls.dot");
    char *edges = test_output("gvpr 'E { printf(\"%%s %%s > %%s\\n\", $.label, $.tail.label, "
                              "$.head.label) }' calls.dot | sed -E 's/.ngenerated code[^>]*%%//g'");
    long calls = count_of(edges, "outer(\"<b>\\\\n\") > inner()");
    ck_assert_msg(calls >= ENOUGH, "%s", edges);
    ck_assert_int_le(calls, strtol(annotate("perf.data", "symbols[0]['chain_samples']"), NULL, 10));
    test_assert_contains(test_output("dot -Tsvg calls.dot"), ">outer(&quot;&lt;b&gt;\\n&quot;)<");
}

TEST(a_dump_from_node_gives_names_and_lines) {
    test_need_program("node");
    test_write_file("hot.js", "function orbit(n) {\n"
                              "  let x = 0.3;\n"
                              "  for (let i = 0; i < n; i++)\n"
                              "    x = 3.9 * x * (1 - x);\n"
                              "  return x;\n"
                              "}\n"
                              "for (let i = 0; i < 20; i++) orbit(3e6);\n");
    record("", "node --perf-prof hot.js");
    test_assert_contains(assert_counts_equal_perfs("orbit"), "*orbit ");
    long on_loop = strtol(annotate(NULL, "sum(l['samples'] for l in lines if l['line'] in (3, 4) "
                                         "and l['file'].endswith('hot.js'))"),
                          NULL, 10);
    long all = strtol(
        annotate(NULL, "sum(s['samples'] for s in symbols if '*orbit' in s['symbol'])"), NULL, 10);
    ck_assert_int_ge(all, ENOUGH);
    ck_assert_int_ge(on_loop, all * 9 / 10);
}

TEST(one_of_several_events_is_counted) {
    record("-e task-clock", CODE_HOST " many");
    ck_assert_str_eq(annotate("--event task-clock perf.data", "sum(k['samples'] for k in kinds)"),
                     test_output(PERF " script -F event | grep -c task-clock"));
    test_assert_contains(test_read_file("notes"), "Only task-clock is counted");
    assert_refused("annotate --event cycles perf.data", "no samples of cycles, but some of");
}

TEST(a_recording_can_move_together_with_its_dump) {
    record("", CODE_HOST " many");
    test_output("mkdir away && mv perf.data jit-*.dump away");
    ck_assert_int_ge(count_of(annotated_symbols("away/perf.data"), "f0(Int64)"), ENOUGH);
    test_output("rm away/jit-*.dump");
    ck_assert_int_eq(count_of(annotated_symbols("away/perf.data"), "f0(Int64)"), 0);
    test_assert_contains(test_read_file("notes"), "is gone, so its code has no names");
}

TEST(without_llvm_no_format_leaves_out_the_instructions_in_silence) {
    record("", CODE_HOST " moved");
    test_output("mkdir bin && cp " TEST_JLT " bin");
    test_result result = test_run("bin/jlt annotate --by instruction --format csv perf.data");
    ck_assert_int_eq(result.status, 1);
    test_assert_contains(result.err, "this needs LLVM");
    result = test_run(
        "bin/jlt annotate --format json perf.data >all.json && python3 -m json.tool all.json");
    ck_assert_int_eq(result.status, 0);
    test_assert_contains(result.err, "this needs LLVM");
}
