#include "views/build_scene.h"

#include "jl_timing/known_names.h"

#include <sys/wait.h>
#include <unistd.h>

jlt_subject build_module(const char *title) {
    return jlt_subject_intern(test_format("[module %s]", title), NULL, NULL, 0);
}

static void record(const char *compiler, const char *directory, const char *unit,
                   void (*work)(const void *), const void *argument) {
    scene_begin();
    jlt_fact_add(JLT_FACT_COMPILER, compiler);
    jlt_fact_add(JLT_FACT_UNIT, unit);
    jlt_fact_add(JLT_FACT_DIRECTORY, directory);
    jlt_block root = 0;
    if (strcmp(compiler, "clang") == 0)
        root = jlt_block_begin_named("COMPILE", "compile", build_module(unit));
    else if (strcmp(compiler, "lld") == 0)
        root = jlt_block_begin_named("LLVM_LINK", "link", build_module(unit));
    work(argument);
    if (strcmp(compiler, "rustc") != 0)
        jlt_block_end(root);
    scene_end();
}

void build_run(const char *folder, const char *compiler, const char *directory, const char *unit,
               void (*work)(const void *), const void *argument) {
    static int runs;
    pid_t child = fork();
    ck_assert_int_ge(child, 0);
    if (child == 0) {
        record(compiler, directory, unit, work, argument);
        _exit(0);
    }
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
    test_output("mkdir -p %s && mv p*.jlt %s/run%03d.jlt && rm -f p*.csv", folder, folder, runs++);
}

jlt_block build_include(const char *path) {
    return jlt_block_begin_named(
        "PARSING", "Source", jlt_subject_intern(test_format("[header %s]", path), NULL, path, 0));
}

void build_parse(const char *path, uint64_t ns) {
    jlt_block block = build_include(path);
    scene_wait(ns);
    jlt_block_end(block);
}

jlt_block build_open(const char *subsystem, const char *zone, const char *instance) {
    const char *method = test_format("%.*s", (int)strcspn(instance, "<("), instance);
    return jlt_block_begin_named(subsystem, zone, jlt_subject_intern(instance, method, NULL, 0));
}

void build_spend(const char *subsystem, const char *zone, const char *instance, uint64_t ns) {
    jlt_block block = build_open(subsystem, zone, instance);
    scene_wait(ns);
    jlt_block_end(block);
}
