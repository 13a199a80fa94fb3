/* Products of float matrices. Julia leaves them to OpenBLAS, whose rounding follows its kernels. */
#include "runtime/math.h"

#include <dlfcn.h>
#include <stdlib.h>

enum { COLUMN_MAJOR = 102, AS_IT_IS = 111 };

/* An OpenBLAS older than the CPU would fall back on other kernels than Julia's newer one picks. */
static void *find(const char *name) {
    static void *library;
    if (!library) {
#ifdef __x86_64__
        if (__builtin_cpu_supports("avx2"))
            setenv("OPENBLAS_CORETYPE",
                   __builtin_cpu_supports("avx512vl") ? "SkylakeX"
                   : __builtin_cpu_is("amd")          ? "Zen"
                                                      : "Haswell",
                   false);
#endif
        setenv("OPENBLAS_NUM_THREADS", "1", false);
        library = dlopen("libopenblas.so.0", RTLD_LAZY);
    }
    return library ? dlsym(library, name) : NULL;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `type` is one
#define DEFINE_PRODUCT(name, type, letter)                                                         \
    bool name(type *c, const type *a, const type *b, int rows, int inner, int columns,             \
              type scale) {                                                                        \
        void (*by_vector)(int, int, int, int, type, const type *, int, const type *, int, type,    \
                          type *, int) = find("cblas_" letter "gemv");                             \
        void (*by_matrix)(int, int, int, int, int, int, type, const type *, int, const type *,     \
                          int, type, type *, int) = find("cblas_" letter "gemm");                  \
        if (!by_vector || !by_matrix)                                                              \
            return false;                                                                          \
        if (columns)                                                                               \
            by_matrix(COLUMN_MAJOR, AS_IT_IS, AS_IT_IS, rows, columns, inner, scale, a, rows, b,   \
                      inner, 0, c, rows);                                                          \
        else                                                                                       \
            by_vector(COLUMN_MAJOR, AS_IT_IS, rows, inner, scale, a, rows, b, 1, 0, c, 1);         \
        return true;                                                                               \
    }
// NOLINTEND(bugprone-macro-parentheses)

DEFINE_PRODUCT(jlt_math_product, double, "d")
DEFINE_PRODUCT(jlt_math_productf, float, "s")
