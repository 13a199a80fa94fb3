/* The subjects that are no instances: packages, source, calls and definitions. */
#ifndef JLT_HOOKS_JULIA_SUBJECTS_H
#define JLT_HOOKS_JULIA_SUBJECTS_H

#include "hooks/julia/frames.h"
#include "hooks/julia/objects.h"

/* Each gives JLT_NO_SUBJECT when out of memory, and keeps errno. A package may be NULL. */

jlt_subject subject_of_package(const char *name);

/* A top-level statement, or with line 0 the whole file. */
jlt_subject subject_of_source(const char *file, int line, const char *package);

/* The title is `where`, such as "at top level" or "in ", then the caller's method if it has one. */
jlt_subject subject_of_call(code_place caller, const char *where);

jlt_subject subject_of_method(object method);

/* A definition that is no method, made while Julia worked on this statement or package. */
jlt_subject subject_of_change(jlt_subject at_work);

/* One that was made before this process began, or whose place is not known. */
jlt_subject subject_of_unseen_change(bool in_system_image);

/* "Main.weight(Int64) in Main at /home/me/a.jl:5". The caller frees these two; either may be NULL.
 */
char *subject_describe_definition(jlt_subject definition);

/* "Main.driver() at /home/me/a.jl:5" */
char *subject_describe_place(code_place place);

#endif
