/* The child's side of the self-test: what the hooks must have seen of script.jl. */
#ifndef JLT_HOOKS_JULIA_SELF_TEST_ANSWERS_H
#define JLT_HOOKS_JULIA_SELF_TEST_ANSWERS_H

#include "hooks/julia/self_test/search.h"

/* The texts of script.jl and package.jl. */
extern const char answers_script[], answers_package[];
#define SCRIPT_FILE "script.jl"
#define PACKAGE_FILE "SelfTest.jl"

/* Judges what this process has recorded: the script, or in a worker the package. */
trial_result answers_check(group_set installed, bool is_worker);

#endif
