#include "julia/stock.h"

#include "analysis/dataset.h"

#include <unistd.h>

static jlt_dataset *loaded;

const char *stock_julia(int which) {
    return test_format("'%s' --startup-file=no", test_julia_path(which));
}

void stock_load(const char *path) {
    jlt_dataset_free(loaded);
    loaded = jlt_dataset_create();
    ck_assert_msg(jlt_dataset_add(loaded, path), "%s", loaded->error);
}

char *stock_record(int which, const char *options, const char *script) {
    test_write_file("s.jl", script);
    char *output =
        test_output(RECORD "--quiet --profile p.jlt -- %s %s s.jl", stock_julia(which), options);
    stock_load("p.jlt");
    return output;
}

void stock_package(const char *name, const char *body) {
    char *folder = getcwd(NULL, 0);
    setenv("JULIA_DEPOT_PATH", test_format("%s/depot:", folder), 1);
    setenv("JULIA_LOAD_PATH", test_format("%s:", folder), 1);
    free(folder);
    test_write_file(test_format("%s.jl", name), test_format("module %s\n%send\n", name, body));
}

char *stock_sql(const char *query) {
    test_write_file("query", query);
    return test_output(TEST_JLT " query --format json \"$(cat query)\" p.jlt >rows && python3 -c \""
                                "import json\nfor row in json.load(open('rows')): "
                                "print(*row.values(), sep='|')\" | sed \"s|$PWD/||g\"");
}

char *stock_words(const char *command) {
    return test_output(TEST_JLT " %s p.jlt >words && sed \"s|$PWD/||g\" words | tr -s ' \\n' ' '",
                       command);
}

char *stock_json(const char *options, const char *expression) {
    test_write_file("read.py", test_format("import json\n"
                                           "d = json.load(open('out.json', encoding='utf-8'))\n"
                                           "print(%s, end='')\n",
                                           expression));
    return test_output(TEST_JLT " report --format json %s p.jlt >out.json && python3 read.py",
                       options);
}

double stock_number(const char *options, const char *expression) {
    char *end, *text = stock_json(options, expression);
    double number = strtod(text, &end);
    ck_assert_msg(end > text, "%s is %s", expression, text);
    return number;
}

jlt_row stock_figures(const char *subject, const char *subsystem, const char *zone) {
    const jlt_row *row = jlt_snapshot_select(&loaded->figures, subject, subsystem, zone);
    ck_assert_ptr_nonnull(row);
    return (jlt_row){.count = row->count, .total_ns = row->total_ns, .self_ns = row->self_ns};
}

static bool list_subject(const jlt_row *row, void *out) {
    fprintf(out, "%s | %s | %s:%d\n", row->instance, row->method, basename(row->file), row->line);
    return true;
}

char *stock_subjects(void) {
    FILE *out = fopen("subjects", "w");
    ck_assert_ptr_nonnull(out);
    ck_assert_int_eq(jlt_snapshot_each(&loaded->figures, JLT_BY_INSTANCE, list_subject, out), 0);
    fclose(out);
    return test_read_file("subjects");
}

static bool add_named(const jlt_row *row, void *sum) {
    if (row->instance[0] != '[' && strcmp(row->subsystem, "COMPILE") != 0)
        *(uint64_t *)sum += row->self_ns;
    return true;
}

uint64_t stock_named_ns(void) {
    uint64_t sum = 0;
    ck_assert_int_eq(jlt_snapshot_each(&loaded->figures, JLT_BY_CELL, add_named, &sum), 0);
    return sum;
}
