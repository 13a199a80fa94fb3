/* What ccall can reach. */
#include "jl_timing/jl_timing.h"
#include "runtime/builtins.h"
#include "runtime/cpu.h"
#include "runtime/math.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>

#define OWN(function) {#function, (void *)(function)}

typedef struct native {
    const char *name;
    void *address;
} native;

static const native for_prelude[] = {
    OWN(jlt_math_sin),    OWN(jlt_math_cos),         OWN(jlt_math_exp),
    OWN(jlt_math_log),    OWN(jlt_math_pow),         OWN(jlt_math_pow_int),
    OWN(jlt_math_sinf),   OWN(jlt_math_cosf),        OWN(jlt_math_expf),
    OWN(jlt_math_logf),   OWN(jlt_math_powf),        OWN(jlt_math_pow_intf),
    OWN(jlt_runtime_now), OWN(jlt_cpu_vector_bytes), {0},
};

static const native of_library[] = {
    OWN(jlt_profiler_start),
    OWN(jlt_profiler_stop),
    OWN(jlt_start),
    OWN(jlt_stop),
    OWN(jlt_subject_intern),
    OWN(jlt_zone_intern),
    OWN(jlt_block_begin),
    OWN(jlt_block_begin_named),
    OWN(jlt_block_end),
    OWN(jlt_counter_intern),
    OWN(jlt_counter_add),
    OWN(jlt_user_probe),
    {0},
};

static void *find(const native *table, const char *name) {
    while (table->name && strcmp(table->name, name) != 0)
        table++;
    return table->address;
}

bool jlt_native_is_librarys(const char *name) {
    return find(of_library, name) != NULL;
}

void *jlt_native_find(const char *name, const char *library, bool from_prelude) {
    bool is_ours = library && strcmp(library, "libjl_timing") == 0;
    void *own = library && !is_ours ? NULL : find(from_prelude ? for_prelude : of_library, name);
    if (own || is_ours)
        return own;
    /* From libm, the search goes on into libc. */
    return dlsym(dlopen(library ? library : LIBM_SO, RTLD_LAZY), name);
}

const char *jlt_native_string(jlt_runtime *rt, const jlt_string *string) {
    if (memchr(string->bytes, '\0', string->size))
        jlt_runtime_raise(rt, NULL, "ArgumentError: embedded NULs are not allowed in C strings");
    return string->bytes;
}
