/* The groups of hooks for stock Julia, and the facts in which a profile says which of them work. */
#ifndef JLT_JULIA_GROUPS_H
#define JLT_JULIA_GROUPS_H

typedef enum jlt_group_id {
    JLT_GROUP_COLLECTIONS,
    JLT_GROUP_INFERENCE,
    JLT_GROUP_CODEGEN,
    JLT_GROUP_PASSES,
    JLT_GROUP_SOURCE,
    JLT_GROUP_WAITING,
    JLT_GROUP_CALLERS,
    JLT_GROUP_INVALIDATION,
    JLT_GROUP_PARSING,
    JLT_GROUP_LOADING,
    JLT_GROUP_IMAGES,
    JLT_GROUP_COUNT
} jlt_group_id;

static inline const char *jlt_group_name(jlt_group_id group) {
    static const char *const names[JLT_GROUP_COUNT] = {
        [JLT_GROUP_COLLECTIONS] = "collections and Julia's total",
        [JLT_GROUP_INFERENCE] = "inference",
        [JLT_GROUP_CODEGEN] = "codegen",
        [JLT_GROUP_PASSES] = "LLVM's passes",
        [JLT_GROUP_SOURCE] = "lowering and methods",
        [JLT_GROUP_WAITING] = "waiting",
        [JLT_GROUP_CALLERS] = "call sites",
        [JLT_GROUP_INVALIDATION] = "invalidations",
        [JLT_GROUP_PARSING] = "parsing and finding packages",
        [JLT_GROUP_LOADING] = "loading packages",
        [JLT_GROUP_IMAGES] = "precompile workers",
    };
    return names[group];
}

#define JLT_FACT_LLVM "llvm" /* the major version */

/* A version that the project's tests run has neither of these two facts. */
#define JLT_FACT_HOOKS "hooks"
#define JLT_HOOKS_READ "written from Julia's source"
#define JLT_HOOKS_GUESSED "those of the nearest version"
#define JLT_FACT_SELF_TEST "self-test" /* "GROUP: CAUSE", for each group that was left out */

#endif
