#include "support/profile.h"

#include "analysis/dataset.h"
#include "support/test.h"

#include <inttypes.h>
#include <string.h>

static jlt_dataset *load(const char *path) {
    jlt_dataset *dataset = jlt_dataset_create();
    ck_assert_ptr_nonnull(dataset);
    ck_assert_msg(jlt_dataset_add(dataset, path), "%s: %s", path, dataset->error);
    return dataset;
}

static const char *instance_of(const jlt_dataset *dataset, jlt_subject subject) {
    return jlt_name_get(&dataset->names.of[JLT_SUBJECTS], subject)->subject.instance;
}

char *test_profile_facts(const char *path, const char *key) {
    jlt_dataset *dataset = load(path);
    const jlt_profile *profile = &dataset->runs[0].profile;
    char *lines = test_format("%s", "");
    for (size_t i = 0; i < profile->fact_count; i++)
        if (strcmp(profile->facts[i]->fact.key, key) == 0)
            lines = test_format("%s%s\n", lines, profile->facts[i]->fact.value);
    jlt_dataset_free(dataset);
    return lines;
}

typedef const char *describer(const jlt_dataset *dataset, const jlt_profile_compile *compile);

typedef struct listing {
    const jlt_dataset *dataset;
    describer *describe;
    char *lines;
} listing;

static void add_line(const jlt_profile_compile *compile, void *context) {
    listing *l = context;
    l->lines = test_format("%s%s: %s\n", l->lines, instance_of(l->dataset, compile->subject),
                           l->describe(l->dataset, compile));
}

static char *list_compiles(const char *path, describer *describe) {
    jlt_dataset *dataset = load(path);
    listing l = {dataset, describe, test_format("%s", "")};
    for (size_t i = 0; i < dataset->run_count; i++)
        ck_assert(jlt_compiles_each(&dataset->runs[i].profile.compiles, add_line, &l));
    jlt_dataset_free(dataset);
    return l.lines;
}

static const char *describe_size(const jlt_dataset *dataset, const jlt_profile_compile *compile) {
    (void)dataset;
    if (!compile->has_ir_size)
        return "?";
    return test_format("%" PRIu64 " -> %" PRIu64, compile->ir_before, compile->ir_after);
}

static const char *describe_cause(const jlt_dataset *dataset, const jlt_profile_compile *compile) {
    static const char *const reasons[] = {"unknown", "first call", "dispatch", "invalidated",
                                          "precompile"};
    return test_format("%s from %s at %s:%d%s%s", reasons[compile->reason],
                       instance_of(dataset, compile->trigger), compile->file, compile->line,
                       *compile->detail ? ", " : "", compile->detail);
}

char *test_profile_sizes(const char *path) {
    return list_compiles(path, describe_size);
}

char *test_profile_causes(const char *path) {
    return list_compiles(path, describe_cause);
}
