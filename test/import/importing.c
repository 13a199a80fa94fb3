#include "import/importing.h"

jlt_dataset *import_path(const char *path) {
    jlt_dataset *dataset = jlt_dataset_create();
    ck_assert(dataset);
    ck_assert_msg(jlt_dataset_add(dataset, path), "%s: %s", path, dataset->error);
    return dataset;
}

char *import_as_csv(const char *path) {
    jlt_dataset *dataset = import_path(path);
    ck_assert_int_eq(jlt_csv_write_file(&dataset->figures, "imported"), 0);
    jlt_dataset_free(dataset);
    return test_read_file("imported");
}

char *import_error(const char *path) {
    jlt_dataset *dataset = jlt_dataset_create();
    ck_assert_msg(!jlt_dataset_add(dataset, path), "%s was read", path);
    char *error = test_format("%s", dataset->error);
    jlt_dataset_free(dataset);
    return error;
}

uint64_t import_self_time(jlt_dataset *dataset) {
    return jlt_snapshot_select(&dataset->figures, NULL, NULL, NULL)->self_ns;
}
