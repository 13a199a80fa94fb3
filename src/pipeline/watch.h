/* Turns the events of one timed call into blocks. A watch belongs to that call's thread. */
#ifndef JLT_PIPELINE_WATCH_H
#define JLT_PIPELINE_WATCH_H

#include "pipeline/subjects.h"
#include "pipeline/zones.h"

typedef struct jlt_watched {
    LLVMValueRef function;
    jlt_subject subject;
    jlt_zone zone;
    jlt_block block;
} jlt_watched;

/* Real pipelines nest about 15 deep. The time of a deeper pass stays with its parent. */
enum { JLT_WATCH_DEPTH = 256 };

typedef struct jlt_watch {
    jlt_subjects subjects;
    jlt_zone pipeline;
    unsigned turn;
    jlt_watched running; /* the back-end pass */
    size_t depth;
    jlt_watched entered[JLT_WATCH_DEPTH]; /* the call itself, then IR passes and analyses */
} jlt_watch;

/* Opens the zone `pipeline` of `kind`. `subject`, if there is one, is charged for everything. */
void jlt_watch_begin(jlt_watch *watch, jlt_pass_kind kind, LLVMModuleRef module,
                     jlt_subject subject);
void jlt_watch_end(jlt_watch *watch);

/* IR passes and analyses nest. A NULL function is the module. */
void jlt_watch_enter(jlt_watch *watch, jlt_zone zone, LLVMValueRef function);
void jlt_watch_leave(jlt_watch *watch);

/* Back-end passes follow each other. Ends the one that runs, and begins `zone` unless it is 0. */
void jlt_watch_switch(jlt_watch *watch, jlt_zone zone, LLVMValueRef function);

#endif
