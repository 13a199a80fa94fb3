/* Time by the package that holds the definition: of an instance's method, or of a statement. */
#ifndef JLT_PACKAGES_H
#define JLT_PACKAGES_H

#include "analysis/report/view.h"

typedef struct jlt_package {
    const char *name;
    uint64_t self_ns;                           /* of all its rows */
    uint64_t require_ns, source_ns, compile_ns; /* parts of that */
    /* As in @time_imports, these three count all that happens inside. */
    uint64_t image_ns, verify_ns, init_ns;
    uint64_t image_self_ns, verify_self_ns; /* without a collection that fell there by chance */
    uint64_t instances;
    bool comes_with_julia; /* by the files of its instances */
} jlt_package;

static inline uint64_t jlt_package_import_ns(const jlt_package *package) {
    return package->image_ns + package->verify_ns + package->init_ns;
}

/* Is the subject in Base, Core or the standard library, which users cannot change? */
bool jlt_comes_with_julia(const jlt_view *view, jlt_subject subject);

typedef struct jlt_packages {
    jlt_package *items; /* costliest first; the caller frees them */
    size_t count;
} jlt_packages;

/* False when out of memory. */
bool jlt_packages_find(const jlt_view *view, jlt_order order, jlt_packages *packages);

jlt_grid *jlt_packages_grid(const jlt_view *view, const jlt_packages *packages, size_t top);

#endif
