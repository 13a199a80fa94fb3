#include "analysis/compare/coverage.h"

#include "analysis/attributes.h"
#include "analysis/gaps.h"
#include "analysis/runs.h"

static bool works_on_instances(const jlt_dataset *dataset) {
    JLT_EACH_SUBJECT(&dataset->figures.table, of) {
        const jlt_name *name = jlt_name_get(&dataset->names.of[JLT_SUBJECTS], of->subject);
        if (!of->subject || name->kind == JLT_SUBJECT_INSTANCE)
            return true;
    }
    return false;
}

static bool has_compiles(const jlt_dataset *dataset) {
    JLT_EACH_SUBJECT(&dataset->figures.table, of) {
        JLT_EACH_CELL(of, cell) {
            if (jlt_zone_is_compile(jlt_name_get(&dataset->names.of[JLT_ZONES], cell->zone)))
                return true;
        }
    }
    return false;
}

/* Without a compile, it takes a run that did nothing, or a host that is known to mark them. */
bool jlt_dataset_counts_compiles(const jlt_dataset *dataset) {
    char why[160];
    if (has_compiles(dataset))
        return true;
    if (jlt_dataset_has_blind_spot(dataset, "COMPILE", why, sizeof why))
        return false;
    const jlt_name_set *zones = &dataset->names.of[JLT_ZONES];
    for (jlt_zone zone = 1; zone <= jlt_name_count(zones); zone++)
        if (jlt_zone_is_compile(jlt_name_get(zones, zone)))
            return true;
    return jlt_runs_have_fact(dataset, JLT_FACT_JULIA) || !works_on_instances(dataset);
}

static bool any_subject(const jlt_dataset *dataset, bool (*test)(const jlt_name *)) {
    JLT_EACH_SUBJECT(&dataset->figures.table, of) {
        if (test(jlt_name_get(&dataset->names.of[JLT_SUBJECTS], of->subject)))
            return true;
    }
    return false;
}

static bool is_instance(const jlt_name *name) {
    return name->kind == JLT_SUBJECT_INSTANCE;
}

static bool has_file(const jlt_name *name) {
    return *name->subject.file;
}

/* Julia times some work of its own even where all code was precompiled. */
static bool compiled_nothing(const jlt_dataset *dataset) {
    return jlt_runs_have_fact(dataset, JLT_FACT_JULIA) ? !any_subject(dataset, is_instance)
                                                       : !dataset->figures.table.used;
}

/* A CSV has lost its packages, so its rows would go missing from those of a profile beside it. */
bool jlt_dataset_knows_packages(const jlt_dataset *dataset) {
    return compiled_nothing(dataset) || (!jlt_dataset_find(dataset, JLT_INPUT_CSV) &&
                                         jlt_attribute_exists(dataset, JLT_ATTRIBUTE_PACKAGE));
}

bool jlt_dataset_knows_files(const jlt_dataset *dataset) {
    return compiled_nothing(dataset) || any_subject(dataset, has_file);
}
