/* The groups of hooks. Each notes what it cannot install, and works without the others. */
#ifndef JLT_HOOKS_JULIA_HOOKS_H
#define JLT_HOOKS_JULIA_HOOKS_H

#include "hooks/julia/versions.h"

#include <stddef.h>

/* Hooks that have fired, for telling at exit which never did. */
typedef enum hook_group { HOOK_INFERENCE, HOOK_CODEGEN, HOOK_PASSES, HOOK_BACK_END } hook_group;
void hooks_fired(hook_group group);

/* The names of those that are installed and have not. Returns how many. */
enum { HOOK_GROUPS = HOOK_BACK_END + 1 };
size_t hooks_list_silent(const char *silent[HOOK_GROUPS]);

bool hooks_are_attached(void);

void inference_install(const julia_version *known);
void codegen_install(const julia_version *known);
void image_install(const julia_version *version);
void parsing_install(const julia_version *known);
void loading_install(const julia_version *known);
void waiting_install(void);

/* LLVM's passes, in any release of Julia whose LLVM is known. False if none are timed. */
bool module_install(const julia_version *version);

#endif
