#include "views/scene.h"

static uint64_t clock_ns = 1;

static uint64_t read_clock(void) {
    return clock_ns;
}

void scene_begin(void) {
    unsetenv("COLUMNS");
    jlt_clock_set(read_clock);
    ck_assert_int_eq(jlt_profile_set_path("p.jlt"), 0);
    ck_assert_int_eq(jlt_csv_set_path("p.csv"), 0);
}

void scene_end(void) {
    ck_assert_int_eq(jlt_finish(), 0);
}

void scene_wait(uint64_t ns) {
    clock_ns += ns;
}

jlt_subject scene_subject(const char *instance) {
    const char *method = test_format("%.*s", (int)strcspn(instance, "("), instance);
    return jlt_subject_intern(instance, method, "src/model.jl", 7);
}

jlt_block scene_open(const char *subsystem, const char *zone, const char *instance) {
    return jlt_block_begin_named(subsystem, zone, scene_subject(instance));
}

void scene_spend(const char *subsystem, const char *zone, const char *instance, uint64_t ns) {
    jlt_block block = scene_open(subsystem, zone, instance);
    scene_wait(ns);
    jlt_block_end(block);
}

char *scene_words(const char *command) {
    return test_output("%s >words && tr -s ' \\n' ' ' <words", command);
}

char *scene_json(const char *command, const char *expression) {
    test_need_program("python3");
    test_write_file("read.py", test_format("import json\n"
                                           "d = json.load(open('out.json', encoding='utf-8'))\n"
                                           "print(%s, end='')\n",
                                           expression));
    return test_output("%s --format json >out.json && python3 read.py", command);
}
