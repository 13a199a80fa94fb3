#include "import/importing.h"

#include <string.h>

#define HEADER                                                                                     \
    "instance,method,file,line,subsystem,zone,count,total_ns,self_ns,min_ns,max_ns,p50_ns,p90_ns," \
    "p99_ns\n"
#define ROWS                                                                                       \
    "f(Int),f,a.jl,3,OPT,GVN,3,60,50,10,30,20,30,30\n"                                             \
    "g(Int),g,a.jl,9,OPT,GVN,1,12345678,12345678,12345678,12345678,12345678,12345678,12345678\n"

static void add_sample(jlt_dataset *dataset, const char *name, const jlt_sample *sample) {
    jlt_subject subject =
        jlt_name_intern(&dataset->names.of[JLT_SUBJECTS], (jlt_name){.subject = {name, name, ""}});
    jlt_zone zone = jlt_name_intern(&dataset->names.of[JLT_ZONES], (jlt_name){.zone = {"A", "b"}});
    ck_assert(jlt_cell_add(jlt_table_cell(&dataset->figures.table, subject, zone), sample));
}

static void assert_round_trip(jlt_dataset *dataset) {
    ck_assert_int_eq(jlt_csv_write_file(&dataset->figures, "a.csv"), 0);
    jlt_dataset_free(dataset);
    import_as_csv("a.csv");
    test_output("cmp a.csv imported");
}

TEST(rows_of_any_count_keep_their_quantiles) {
    jlt_dataset *dataset = jlt_dataset_create();
    uint64_t seed = 1;
    for (int count = 0; count <= 420; count++) {
        const char *name = test_format("f%d", count);
        add_sample(dataset, name, &(jlt_sample){.self = 5, .total = 9, .partial = true});
        for (int i = 0; i < count; i++) {
            uint64_t time = test_random(&seed) >> (24 + test_random(&seed) % 40);
            add_sample(dataset, name, &(jlt_sample){time, time / 2, time, false});
        }
    }
    assert_round_trip(dataset);
}
END_TEST

TEST(awkward_names_stay_text) {
    static char huge[JLT_MAX_NAME_BYTES + 1];
    memset(huge, '"', JLT_MAX_NAME_BYTES);
    const char *names[] = {"=1+1",   "'=1",       "'a",       " padded ", "a\nb\r\nc", "a;b,\"c\"",
                           "\033[m", "</script>", "\xff\xfe", "∇f",       "count",     huge};
    jlt_dataset *dataset = jlt_dataset_create();
    for (size_t i = 0; i < COUNT_OF(names); i++)
        add_sample(dataset, names[i], &(jlt_sample){7, 7, 7, false});
    assert_round_trip(dataset);
}
END_TEST

static const char *const savings[] = {
    "printf '\\357\\273\\277'; cat a.csv",
    "sed 's/$/\\r/' a.csv",
    "tr '\\n' '\\r' <a.csv",
    "sed 's/[^,]*/\"&\"/g' a.csv",
    "sed -E 's/^([^,]*),(.*)/\\2,\\1/' a.csv",
    "sed '1s/.*/\\U&/' a.csv",
    "echo; sed 's/$/\\n,,,\\n/' a.csv",
    "tr , ';' <a.csv",
    "tr , '\\t' <a.csv",
    "sed 's/,/, /g' a.csv",
    "echo 'Timings, of \"today\"'; echo; cat a.csv",
    "echo '[draft] timings'; cat a.csv",
    "echo 'By self_ns, descending'; cat a.csv",
    "sed 's/^/note,/; s/$/,/' a.csv",
    "sed 's/,60,/,60.00,/' a.csv",
    "head -c -1 a.csv",
    "head -n 2 a.csv; printf '\\357\\273\\277'; sed 2d a.csv",
};

LOOP_TEST(a_csv_saved_again_gives_the_same_rows, COUNT_OF(savings)) {
    test_write_file("a.csv", HEADER ROWS);
    test_output("{ %s; } >b.csv", savings[_i]);
    ck_assert_str_eq(import_as_csv("b.csv"), HEADER ROWS);
}
END_TEST

static const struct {
    const char *command, *error;
} faults[] = {
    {"sed 's/,12345678/,1.2E+07/' a.csv", "line 3 (offset 146): total_ns '1.2E+07' was rounded"},
    {"sed 's/,12345678/,\"12,345,678\"/' a.csv", "thousands separator"},
    {"sed 's/,60,/,60.000,/' a.csv", "thousands separator"},
    {"sed 's/,60,/,-60,/' a.csv", "total_ns '-60' is not a whole number"},
    {"sed 's/,60,/,99999999999999999999,/' a.csv", "is too large"},
    {"sed 's/,60,/,40,/' a.csv", "total_ns is less than self_ns"},
    {"head -c -3 a.csv", "p99_ns is less than p90_ns"},
    {"head -c 120 a.csv", "line 2 (offset 99): the row is cut short"},
    {"cat a.csv; printf '\"h('", "line 4 (offset 235): the file is cut short inside a quoted"},
    {"sed 's/(Int)/(Int,Int)/' a.csv", "the row has 15 cells, and the header 14"},
    {"sed 's/(Int)/(\"a\")/' a.csv", "a quote stands inside a cell"},
    {"sed 's/(Int)/(\\xe9)/' a.csv", "not UTF-8"},
    {"sed 's/(Int)/(\\x00)/' a.csv", "NUL byte"},
    {"cat a.csv; echo Total,,,,,,4,1,1,,,,,", "remove rows of totals"},
    {"cut -d, -f2- a.csv", "no column 'instance'"},
    {"sed 's/^/zone,/' a.csv", "more than one column 'zone'"},
    {"iconv -t UTF-16 a.csv", "UTF-16"},
    {"gzip <a.csv | gzip", "an archive"},
    {"gzip <a.csv | head -c -10", "the gzip data is cut short"},
    {"echo hello", "not a profile, a timing CSV or a clang trace: offset 0"},
    {"true", "empty"},
};

LOOP_TEST(a_fault_is_named_with_its_place, COUNT_OF(faults)) {
    test_write_file("a.csv", HEADER ROWS);
    test_output("{ %s; } >b.csv", faults[_i].command);
    test_assert_contains(import_error("b.csv"), faults[_i].error);
}
END_TEST

TEST(merged_quantiles_are_known_to_be_estimates) {
    test_write_file("a.csv", HEADER ROWS);
    jlt_dataset *dataset = import_path("a.csv");
    ck_assert(!jlt_dataset_quantiles_are_estimates(dataset, JLT_BY_CELL));
    ck_assert(jlt_dataset_quantiles_are_estimates(dataset, JLT_BY_PASS));
    test_output("cp a.csv b.csv");
    ck_assert(jlt_dataset_add(dataset, "b.csv"));
    ck_assert(jlt_dataset_quantiles_are_estimates(dataset, JLT_BY_CELL));
    const jlt_row *row = jlt_snapshot_select(&dataset->figures, "f", "OPT", "GVN");
    ck_assert(row->count == 6 && row->total_ns == 120 && row->self_ns == 100);
    jlt_dataset_free(dataset);

    test_write_file("twice.csv", HEADER ROWS ROWS);
    dataset = import_path("twice.csv");
    ck_assert(jlt_dataset_quantiles_are_estimates(dataset, JLT_BY_CELL));
    jlt_dataset_free(dataset);

    dataset = import_path(SAMPLE_PROFILE);
    ck_assert(!jlt_dataset_quantiles_are_estimates(dataset, JLT_BY_PASS));
    jlt_dataset_free(dataset);
}
END_TEST
