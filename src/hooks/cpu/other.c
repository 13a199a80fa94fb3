/* Any other CPU. The hooks build, and say that they do nothing. */
#include "hooks/cpu/cpu.h"

const char *const cpu_lacks_hooks = "the hooks need x86-64 or AArch64";
const bool cpu_has_run_julia = false;
const uintptr_t cpu_jump_reach = 0;

bool cpu_fills_got(uint32_t relocation_type) {
    (void)relocation_type;
    return false;
}

bool cpu_plan_patch(const void *function, size_t size, const void *slot, const void *hook,
                    cpu_patch *patch) {
    (void)function, (void)size, (void)slot, (void)hook, (void)patch;
    return false;
}

void *cpu_first_access(const void *function, size_t size, bool (*is_wanted)(const void *address)) {
    (void)function, (void)size, (void)is_wanted;
    return NULL;
}

void *cpu_call(cpu_returns_object *function, void *result, void *first, void *second, void *third) {
    (void)function, (void)result, (void)first, (void)second, (void)third;
    return NULL;
}

cpu_returns_object *cpu_entry_for(cpu_object_hook *hook) {
    (void)hook;
    return NULL;
}
