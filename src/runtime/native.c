/* What ccall can reach. */
#include "runtime/builtins.h"
#include "runtime/math.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>

#define OWN(function) {#function, (void *)(function)}

void *jlt_native_find(const char *name, bool from_prelude) {
    static const struct {
        const char *name;
        void *address;
    } own[] = {
        OWN(jlt_math_sin),  OWN(jlt_math_cos),      OWN(jlt_math_exp),    OWN(jlt_math_log),
        OWN(jlt_math_pow),  OWN(jlt_math_pow_int),  OWN(jlt_math_sum),    OWN(jlt_math_sinf),
        OWN(jlt_math_cosf), OWN(jlt_math_expf),     OWN(jlt_math_logf),   OWN(jlt_math_powf),
        OWN(jlt_math_sumf), OWN(jlt_math_pow_intf), OWN(jlt_runtime_now),
    };
    for (size_t i = 0; from_prelude && i < sizeof own / sizeof *own; i++)
        if (strcmp(name, own[i].name) == 0)
            return own[i].address;
    /* The search goes on into libc, which libm needs. */
    return dlsym(dlopen(LIBM_SO, RTLD_LAZY), name);
}

const char *jlt_native_string(jlt_runtime *rt, const jlt_string *string) {
    if (memchr(string->bytes, '\0', string->size))
        jlt_runtime_raise(rt, NULL, "ArgumentError: embedded NULs are not allowed in C strings");
    return string->bytes;
}
