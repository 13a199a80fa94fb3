#include "pipeline/watch.h"

void jlt_watch_begin(jlt_watch *watch, jlt_pass_kind kind, LLVMModuleRef module,
                     jlt_subject subject) {
    static const char name[] = "pipeline";
    jlt_subjects_init(&watch->subjects, module, subject);
    watch->running = 0;
    watch->depth = 0;
    watch->whole =
        jlt_block_begin(jlt_zone_of_pass(kind, name, sizeof name - 1), watch->subjects.module);
}

void jlt_watch_end(jlt_watch *watch) {
    jlt_subjects_clear(&watch->subjects);
    jlt_block_end(watch->whole);
}

static void enter(jlt_watch *watch, jlt_zone zone, LLVMValueRef function) {
    jlt_block block = jlt_block_begin(zone, jlt_subjects_find(&watch->subjects, function));
    /* The recorder drops, and counts, what nests deeper. */
    if (watch->depth < JLT_MAX_DEPTH)
        watch->entered[watch->depth] = block;
    else
        jlt_block_end(block);
    watch->depth++;
}

void jlt_watch_enter_pass(jlt_watch *watch, const char *name, size_t length,
                          LLVMValueRef function) {
    enter(watch, jlt_zone_of_pass(JLT_PASS_OPT, name, length), function);
}

void jlt_watch_enter_analysis(jlt_watch *watch, const char *name, size_t length,
                              LLVMValueRef function) {
    enter(watch, jlt_zone_of_pass(JLT_PASS_ANALYSIS, name, length), function);
}

void jlt_watch_leave(jlt_watch *watch) {
    if (watch->depth == 0)
        return;
    if (--watch->depth < JLT_MAX_DEPTH)
        jlt_block_end(watch->entered[watch->depth]);
}

void jlt_watch_switch(jlt_watch *watch, jlt_zone zone, LLVMValueRef function) {
    jlt_block_end(watch->running);
    watch->running =
        zone ? jlt_block_begin(zone, jlt_subjects_find(&watch->subjects, function)) : 0;
}
