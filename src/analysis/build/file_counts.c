/* In how many distinct files each instance, method, template and header was compiled. */
#include "analysis/build/parts.h"

#include <string.h>

static int by_run(const void *left, const void *right) {
    const jlt_subject_visit *a = left, *b = right;
    return (a->run > b->run) - (a->run < b->run);
}

static void count(jlt_file_count *of, uint32_t file) {
    of->count += of->last != file;
    of->last = file;
}

/* A copy that has the number of each run's file in place of the run, and is sorted by that. */
static jlt_subject_visit *visits_by_file(const jlt_build *build, size_t total) {
    jlt_subject_visit *visits = calloc(total + 1, sizeof *visits);
    for (size_t i = 0; visits && i < total; i++) {
        visits[i] = JLT_ITEMS(build->sums->visits, jlt_subject_visit)[i];
        const jlt_build_file *file = build->file_of_run[visits[i].run];
        visits[i].run = file ? (uint32_t)(file - build->files) + 1 : 0;
    }
    if (visits)
        qsort(visits, total, sizeof *visits, by_run);
    return visits;
}

bool jlt_build_count_files(jlt_build *build) {
    const jlt_span_sums *sums = build->sums;
    size_t subjects = (size_t)jlt_name_count(&sums->dataset->names.of[JLT_SUBJECTS]) + 1;
    size_t methods = jlt_map_count(&sums->method_ids) + 1;
    size_t total = JLT_ITEM_COUNT(sums->visits, jlt_subject_visit);
    build->subject_files = calloc(subjects, sizeof(jlt_file_count));
    build->method_files = calloc(methods, sizeof(jlt_file_count));
    build->template_files = calloc(methods, sizeof(jlt_file_count));
    jlt_file_count *headers = calloc(build->header_count + 1, sizeof *headers);
    jlt_subject_visit *visits = visits_by_file(build, total);
    bool whole =
        build->subject_files && build->method_files && build->template_files && headers && visits;
    for (size_t i = 0; whole && i < total; i++) {
        if (visits[i].in_link)
            continue;
        jlt_subject subject = visits[i].subject;
        uint32_t file = visits[i].run, method = jlt_span_sums_subject(sums, subject)->method;
        count(&build->subject_files[subject], file);
        count(&build->method_files[method], file);
        if (visits[i].instantiates)
            count(&build->template_files[method], file);
        if (build->header_of[subject])
            count(&headers[build->header_of[subject] - build->headers], file);
    }
    /* One whose spans were all too short to keep stays with its estimate. */
    for (size_t i = 0; whole && i < build->header_count; i++)
        if (headers[i].count)
            build->headers[i].files = headers[i].count;
    free(headers);
    free(visits);
    return whole;
}

/* Nothing tells a C function of a header from namesakes in several files or programs. */
static bool may_name_several(const jlt_name *name) {
    const char *instance = name->subject.instance, *method = name->subject.method;
    const char *last = strrchr(method, ':');
    const char *mark = strpbrk(instance, "(<:");
    bool is_plain = !mark || strncmp(mark, "(.", strlen("(.")) == 0; /* a clone's suffix */
    return is_plain || strcmp(last ? last + 1 : method, "main") == 0 ||
           strstr(instance, "(anonymous namespace)") || strstr(instance, "(anonymous)") ||
           strstr(instance, "$_"); /* a lambda with internal linkage */
}

uint32_t jlt_build_copies(const jlt_build *build, jlt_subject subject) {
    uint32_t files = build->subject_files[subject].count;
    return files > 1 && may_name_several(jlt_rollup_subject(build->rollup, subject)) ? 1 : files;
}

uint64_t jlt_build_without_links(const jlt_build *build, jlt_subject subject, uint64_t ns) {
    uint64_t link_ns = jlt_span_sums_subject(build->sums, subject)->link_ns;
    return ns > link_ns ? ns - link_ns : 0;
}
