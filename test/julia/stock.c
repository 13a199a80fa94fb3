#include "julia/stock.h"

#include "analysis/dataset.h"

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
