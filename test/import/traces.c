#include "import/importing.h"

#include <inttypes.h>
#include <string.h>

static const struct {
    int clang;
    const char *subject, *subsystem, *zone;
    uint64_t count, total_us, self_us;
} rows[] = {
    {9, "[module two.cpp]", "COMPILE", "compile", 1, 200, 20},
    {9, "[header C:\\inc\\box.h]", "PARSING", "Source", 1, 45, 15},
    {9, "[header C:\\inc\\box.h]", "PARSING", "ParseClass", 1, 30, 30},
    {9, "Box", "INSTANTIATION", "InstantiateClass", 1, 30, 30},
    {9, "two(int)", "LLVM_OPT", "Simplify the CFG", 1, 20, 20},
    {9, "two(int)", "LLVM_EMIT", "Greedy Register Allocator", 1, 25, 25},
    {9, "two(int)", "COMPILE", "compile", 1, 55, 0},
    {9, NULL, "COMPILE", "compile", 2, 200, 20},
    {11, "two", "LLVM_OPT", "Unroll loops", 1, 8, 8},
    {11, "two", "LLVM_OPT", "pipeline", 2, 30, 22},
    {11, "two", "LLVM_EMIT", "pipeline", 1, 28, 3},
    {19, "[header outer.h]", "PARSING", "Source", 1, 25, 10},
    {19, "[header late.h]", "PARSING", "Source", 1, 20, 20},
    {19, "[module two.cpp]", "PARSING", "ParseDeclarationOrFunctionDefinition", 1, 10, 10},
    {19, "ns::max", "INSTANTIATION", "InstantiateFunction", 1, 5, 5},
    {19, "[module two.cpp]", "LLVM_ANALYSIS", "TargetLibraryAnalysis", 1, 2, 2},
    {19, "two(int)", "LLVM_ANALYSIS", "DominatorTreeAnalysis", 1, 2, 2},
    {19, "two(int)", "LLVM_OPT", "InstCombinePass", 1, 6, 4},
    {19, "two(int)", "LLVM_OPT", "InlinerPass", 1, 3, 3},
    {19, "two(int)", "LLVM_OPT", "LICMPass", 1, 7, 7},
    {19, "two(int)", "LLVM_OPT", "pipeline", 2, 20, 7},
    {22, "[module two.cpp]", "FRONTEND", "EvaluateAsRValue", 1, 4, 4},
    {22, "two", "CODEGEN", "CodeGen Function", 1, 9, 9},
    {22, "two(int)", "LLVM_OPT", "LICMPass", 1, 7, 7},
    {22, "one(int)", "LLVM_EMIT", "Last", 1, 0, 0},
    {22, "zero(int)", "LLVM_EMIT", "First", 1, 0, 0},
};

LOOP_TEST(each_version_gives_the_rows_of_jlt_opt, COUNT_OF(rows)) {
    jlt_dataset *dataset = import_path(test_format(FIXTURES "clang%d.json", rows[_i].clang));
    ck_assert_uint_eq(import_self_time(dataset), 200000);
    const jlt_row *row =
        jlt_snapshot_select(&dataset->figures, rows[_i].subject, rows[_i].subsystem, rows[_i].zone);
    ck_assert_uint_eq(row->count, rows[_i].count);
    ck_assert_uint_eq(row->total_ns, rows[_i].total_us * 1000);
    ck_assert_uint_eq(row->self_ns, rows[_i].self_us * 1000);
    jlt_dataset_free(dataset);
}
END_TEST

static const char *const rewritings[] = {
    "printf '\\357\\273\\277'; sed 's/$/\\r/' a.json",
    "sed 's/[,{]\"/\\n&/g; s/\":/\" :\\t/g' a.json",
    "sed -E 's/^\\{(.*),(\"args\":\\{.*\\})\\}/{\\2,\\1}/' a.json",
    "sed -E 's/(\"(ts|dur)\":[0-9]+)/\\1.0e0/g' a.json",
    "sed 's/two/\\\\u0074wo/' a.json",
    "sed 's/\"pid\"/\"more\":{\"name\":[{\"ts\":1}],\"detail\":\"x\"},&/' a.json",
    "sed '1s/.*/[/; $s/.*/]/' a.json",
    "head -n 1 a.json; sed '1d; /Total/,$d' a.json | sort -s -t '\"' -k 7.2,7n; tail -n 2 a.json",
};

LOOP_TEST(reformatted_json_gives_the_same_rows, COUNT_OF(rewritings)) {
    test_output("cp " FIXTURES "clang19.json a.json; { %s; } >b.json; ! cmp -s a.json b.json",
                rewritings[_i]);
    const char *expected = import_as_csv("a.json");
    ck_assert_str_eq(import_as_csv("b.json"), expected);
}
END_TEST

static const struct {
    const char *command, *error;
} faults[] = {
    {"head -c 700 a.json", "cut short at offset 700"},
    {"echo '[{\"file\":\"a.c\"}]'", "not a clang trace: the JSON ends at offset 17"},
    {"grep -v ExecuteCompiler a.json | sed '$s/^/{}/'", "no ExecuteCompiler event"},
    {"cat a.json a.json", "more follows the JSON"},
    {"sed '2s/,/;/' a.json", "damaged at offset 26"},
    {"sed '3d' a.json", "still open"},
    {"sed '2d' a.json", "an event ends that has not begun"},
    {"sed 's/\"dur\":5,/\"dur\":-5,/' a.json", "negative or too large"},
    {"sed 's/\"dur\":5,/\"dur\":\"5\",/' a.json", "no number for"},
    {"yes [ | head -n 1000000", "nests more than 64 deep"},
    {"head -n 1 a.json; yes \"$(grep Frontend a.json)\" | head -n 4096; tail -n 3 a.json",
     "nest more than 4096 deep"},
};

LOOP_TEST(a_fault_is_named_with_its_place, COUNT_OF(faults)) {
    test_output("cp " FIXTURES "clang19.json a.json; { %s; } >b.json", faults[_i].command);
    test_assert_contains(import_error("b.json"), faults[_i].error);
}
END_TEST

TEST(a_name_of_a_mebibyte_is_kept) {
    static char name[JLT_MAX_NAME_BYTES + 1];
    memset(name, 'n', JLT_MAX_NAME_BYTES);
    test_write_file("a.json",
                    test_format("[{\"ph\":\"X\",\"ts\":1,\"dur\":2,\"name\":\"OptFunction\","
                                "\"args\":{\"detail\":\"%s\"}},{\"ph\":\"X\",\"ts\":0,"
                                "\"dur\":5,\"name\":\"ExecuteCompiler\"}]",
                                name));
    jlt_dataset *dataset = import_path("a.json");
    ck_assert_uint_eq(jlt_snapshot_select(&dataset->figures, name, NULL, NULL)->self_ns, 2000);
    ck_assert_uint_eq(jlt_snapshot_select(&dataset->figures, "[module a]", NULL, NULL)->self_ns,
                      3000);
    jlt_dataset_free(dataset);
}
END_TEST

enum { FUNCTIONS = 5 };

typedef struct forest {
    FILE *file;
    uint64_t seed, now, spans, depths, self[FUNCTIONS];
    int thread;
} forest;

/* Writes a random tree, children first. Returns its length. */
static uint64_t write_tree(forest *f, unsigned depth, unsigned inherited) {
    uint64_t start = f->now, children = 0;
    bool named = depth == 1 || test_random(&f->seed) % 2;
    unsigned function = named ? test_random(&f->seed) % FUNCTIONS : inherited;
    for (uint64_t left = depth < 6 ? test_random(&f->seed) % 4 : 0; left > 0; left--) {
        f->now += test_random(&f->seed) % 2;
        children += write_tree(f, depth + 1, function);
    }
    f->now += test_random(&f->seed) % 2 + !children;
    fprintf(f->file,
            "{\"tid\":%d,\"ph\":\"X\",\"ts\":%" PRIu64 ",\"dur\":%" PRIu64
            ",\"name\":\"%s\",\"args\":{\"detail\":\"f%u\"}},",
            f->thread, start, f->now - start, named ? "OptFunction" : "RunPass", function);
    f->self[function] += f->now - start - children;
    f->spans++;
    f->depths += depth;
    return f->now - start;
}

typedef struct spans_seen {
    uint64_t count, depths, end, faults;
    uint32_t thread;
} spans_seen;

static void see_span(const jlt_span *span, void *context) {
    spans_seen *seen = context;
    const jlt_fold_frame *frame = &span->stack->frames[span->stack->depth];
    seen->faults += span->thread < seen->thread || frame->start < frame[-1].start ||
                    (span->thread == seen->thread && span->end < seen->end);
    seen->thread = span->thread;
    seen->end = span->end;
    seen->count++;
    seen->depths += span->stack->depth;
}

/* The larger forest does not fit the memory that sorts events. */
LOOP_TEST(random_trees_keep_their_nesting, 4) {
    forest f = {.file = fopen("a.json", "w"), .seed = _i + 1};
    ck_assert_ptr_nonnull(f.file);
    fputc('[', f.file);
    for (f.thread = 1; f.thread <= 2; f.thread++)
        for (f.now = 0; f.spans < (_i < 2 ? 500U : 75000U) * f.thread;)
            write_tree(&f, 1, 0);
    fputs("{\"ph\":\"X\",\"ts\":0,\"dur\":1,\"name\":\"Total OptFunction\"}]", f.file);
    fclose(f.file);

    spans_seen seen = {0};
    jlt_dataset *dataset = jlt_dataset_create();
    dataset->span = _i % 2 ? see_span : NULL;
    dataset->span_context = &seen;
    ck_assert_msg(jlt_dataset_add(dataset, "a.json"), "%s", dataset->error);
    for (int i = 0; i < FUNCTIONS; i++) {
        const char *name = test_format("f%d", i);
        ck_assert_uint_eq(jlt_snapshot_select(&dataset->figures, name, NULL, NULL)->self_ns,
                          f.self[i] * 1000);
        ck_assert_uint_eq(jlt_snapshot_select(&dataset->figures, name, "COMPILE", NULL)->total_ns,
                          f.self[i] * 1000);
    }
    ck_assert_uint_eq(seen.count, _i % 2 ? f.spans : 0);
    ck_assert_uint_eq(seen.depths, _i % 2 ? f.depths : 0);
    ck_assert_uint_eq(seen.faults, 0);
    jlt_dataset_free(dataset);
}
END_TEST

static void write_source(void) {
    test_write_file("sum.h", "template <class T> __attribute__((noinline)) T sum(T *a, int n) {\n"
                             "  T s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }\n");
    test_write_file("a.cpp", "#include \"sum.h\"\nint use(int *a, int n) { return sum(a, n); }\n");
}

LOOP_TEST(a_fresh_trace_sums_to_its_compile, 2) {
    const char *clang = _i ? "clang++-19" : "clang++-22";
    test_need_program(clang);
    write_source();
    test_output("%s -O2 -c a.cpp -ftime-trace -ftime-trace-granularity=0", clang);
    char *duration = test_output("grep -o '[0-9]*,\"name\":\"ExecuteCompiler' a.json");
    jlt_dataset *dataset = import_path("a.json");
    ck_assert_uint_eq(import_self_time(dataset), strtoull(duration, NULL, 10) * 1000);
    jlt_dataset_free(dataset);
    char *csv = import_as_csv("a.json");
    test_assert_contains(csv, "\"int sum<int>(int*, int)\",sum,,0,COMPILE,compile,1,");
    test_assert_contains(csv, "\"int sum<int>(int*, int)\",sum,,0,LLVM_OPT,LICMPass,");
    test_assert_contains(csv, "\"use(int*, int)\",use,,0,LLVM_EMIT,X86 Assembly Printer,1,");
    test_assert_contains(csv, "sum<int>,sum,,0,INSTANTIATION,InstantiateFunction,1,");
    test_assert_contains(csv, ",sum.h,0,PARSING,Source,1,");
}
END_TEST

/* As clang 13 and 14 write it, with and without a back end. */
LOOP_TEST(a_module_that_passes_name_is_no_function, 2) {
    test_write_file(
        "a.json",
        test_format("[{\"ph\":\"X\",\"ts\":2,\"dur\":3,\"name\":\"IPSCCPPass\","
                    "\"args\":{\"detail\":\"a\"}},"
                    "{\"ph\":\"X\",\"ts\":6,\"dur\":1,\"name\":\"%s\",\"args\":{\"detail\":\"a\"}},"
                    "{\"ph\":\"X\",\"ts\":1,\"dur\":7,\"name\":\"Optimizer\"},"
                    "{\"ph\":\"X\",\"ts\":0,\"dur\":9,\"name\":\"ExecuteCompiler\"}]",
                    _i ? "OptModule" : "ModuleToFunctionPassAdaptor"));
    const char *csv = import_as_csv("a.json");
    test_assert_contains(csv, "[module a],,0,LLVM_OPT,IPSCCPPass,1,3000,");
    ck_assert_ptr_null(strstr(csv, "\na,"));
}
END_TEST

static const char *const paths[][2] = {
    {"a/../common.h", "common.h"},
    {"./a/b/./../../c//d.h", "c/d.h"},
    {"../../a/../b.h", "../../b.h"},
    {"a/../../b.h", "../b.h"},
    {"..a/.b/c..", "..a/.b/c.."},
    {"/usr/lib/gcc/12/../../../include/map", "/usr/include/map"},
    {"/bin/../lib/gcc/../../include/map", "/bin/../lib/gcc/../../include/map"},
};

LOOP_TEST(a_header_has_its_shortest_path, COUNT_OF(paths)) {
    test_write_file("a.json",
                    test_format("[{\"ph\":\"X\",\"ts\":1,\"dur\":3,\"name\":\"Source\","
                                "\"args\":{\"detail\":\"%s\"}},"
                                "{\"ph\":\"X\",\"ts\":0,\"dur\":9,\"name\":\"ExecuteCompiler\"}]",
                                paths[_i][0]));
    test_assert_contains(import_as_csv("a.json"),
                         test_format("[header %s],%s,0,", paths[_i][1], paths[_i][1]));
}
END_TEST

LLVM_TIMING_TEST(zones_have_the_subsystems_of_jlt_opt) {
    write_source();
    test_output(TEST_LLVM_BINDIR "/clang++ -O2 -c a.cpp -ftime-trace -ftime-trace-granularity=0");
    test_output(TEST_LLVM_BINDIR "/clang++ -O2 -c a.cpp -emit-llvm -Xclang -disable-llvm-passes");
    test_output(TEST_JLT " opt --quiet --csv opt.csv a.bc && " CSV_OF "a.json >trace.csv");
    test_output(
        "for f in opt trace; do grep -o 'LLVM_[AOE][A-Z]*,[^,]*' $f.csv | sort -u >$f; done");
    ck_assert_int_gt(strtol(test_output("comm -12 opt trace | wc -l"), NULL, 10), 150);
    ck_assert_str_eq(test_output("sort -u opt trace | cut -d, -f2 | sort | uniq -d"), "pipeline\n");
}
END_TEST

LLVM_TEST(the_command_reads_microsoft_and_recent_manglings) {
    test_output("sed 's/_Z3twoi/?two@ns@@YAHH@Z/; s/_Z3onei/_Z1fITniLi1EEvv/' " FIXTURES
                "clang22.json >a.json");
    char *csv = test_output(CSV_OF "a.json");
    test_assert_contains(csv, "\nns::two(int),ns::two,");
    test_assert_contains(csv, "\nvoid f<1>(),f,");
}
END_TEST

LOOP_TEST(a_time_of_any_length_is_read_exactly, 15) {
    const char *digits = test_format("%.*s", _i + 1, "908172635445362");
    test_write_file("t.json", test_format("[{\"ph\":\"X\",\"ts\":%s,\"dur\":%s,\"pid\":%s,"
                                          "\"name\":\"ExecuteCompiler\"}]",
                                          digits, digits, digits));
    jlt_dataset *dataset = import_path("t.json");
    ck_assert_uint_eq(import_self_time(dataset), strtoull(digits, NULL, 10) * 1000);
    ck_assert_uint_eq(dataset->runs[0].profile.process.pid, strtoull(digits, NULL, 10));
    jlt_dataset_free(dataset);
}
END_TEST

/* The reader takes 64 KiB at a time. Blanks move that edge through the detail. */
LOOP_TEST(a_detail_outlasts_the_read_that_held_it, 12) {
    test_write_file(
        "t.json",
        test_format("[%*s{\"args\":{\"detail\":\"Box<int>\"},\"name\":\"InstantiateClass\","
                    "%*s\"ph\":\"X\",\"ts\":1,\"dur\":5},"
                    "{\"ph\":\"X\",\"ts\":0,\"dur\":9,\"name\":\"ExecuteCompiler\"}]",
                    65536 - 3 * _i - 3, "", 70000, ""));
    test_assert_contains(import_as_csv("t.json"),
                         "Box<int>,Box,,0,INSTANTIATION,InstantiateClass,1,5000,");
}
END_TEST

/* Events are all 128 bytes long, so each read puts a new detail where the last one lay. */
TEST(names_that_look_alike_stay_apart) {
    enum { EVENTS = 2000, READ = 65536 / 128 };
    FILE *file = fopen("t.json", "w");
    ck_assert_ptr_nonnull(file);
    fprintf(file, "%-128s", "[{\"ph\":\"X\",\"ts\":0,\"dur\":9000,\"name\":\"Optimizer\"},");
    for (int i = 1; i < EVENTS; i++)
        fprintf(file, "%-128s",
                test_format("{\"ph\":\"X\",\"ts\":%d,\"dur\":1,\"name\":\"Some%dPass\","
                            "\"args\":{\"detail\":\"f%d\"}},",
                            1000 + 2 * i, i % 2, i / READ));
    fputs("{\"ph\":\"X\",\"ts\":0,\"dur\":9001,\"name\":\"ExecuteCompiler\"}]", file);
    fclose(file);
    const char *csv = import_as_csv("t.json");
    for (int i = 0; i < 4; i++)
        test_assert_contains(
            csv, test_format("f%d,,0,LLVM_OPT,Some%dPass,%d,", 1 + i / 2, i % 2, READ / 2));
}
END_TEST

TEST(a_long_trace_leaves_nothing_for_the_next) {
    forest f = {.seed = 1, .thread = 1};
    jlt_dataset *dataset = jlt_dataset_create();
    for (int i = 0; i < 3; i++) {
        static const uint64_t spans[] = {140000, 100, 70000};
        ck_assert_ptr_nonnull(f.file = fopen(test_format("%d.json", i), "w"));
        fputc('[', f.file);
        for (f.now = f.spans = 0; f.spans < spans[i];)
            write_tree(&f, 1, 0);
        fputs("{\"ph\":\"X\",\"ts\":0,\"dur\":1,\"name\":\"Total OptFunction\"}]", f.file);
        fclose(f.file);
        ck_assert_msg(jlt_dataset_add(dataset, test_format("%d.json", i)), "%s", dataset->error);
    }
    for (int i = 0; i < FUNCTIONS; i++)
        ck_assert_uint_eq(
            jlt_snapshot_select(&dataset->figures, test_format("f%d", i), NULL, NULL)->self_ns,
            f.self[i] * 1000);
    jlt_dataset_free(dataset);
}
END_TEST
