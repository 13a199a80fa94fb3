#include "hooks/julia/ccalls.h"

#include "hooks/julia/host.h"

#include <string.h>

typedef struct wrapper {
    void *hook, **real;
} wrapper;

static jlt_map wrappers_by_name;
static void *(*real_lookup)(void *library, const char *name, void *handle);

void ccalls_hook(const char *name, void *hook, void *real) {
    wrapper *entry = name ? jlt_map_at(&wrappers_by_name, name, strlen(name), sizeof *entry) : NULL;
    if (entry)
        *entry = (wrapper){hook, (void **)real};
    else if (name)
        HOST_NOT_COVERED(name, "Not covered: %s. There was no memory for its hook.", name);
}

static void *lookup(void *library, const char *name, void *handle) {
    void *function = real_lookup(library, name, handle);
    const char *plain = name + (*name == 'i');
    const wrapper *entry = jlt_map_find(&wrappers_by_name, plain, strlen(plain));
    if (!entry)
        return function;
    __atomic_store_n(entry->real, function, __ATOMIC_RELEASE);
    return entry->hook;
}

void ccalls_install(void) {
    host_hook(HOST_IMAGE, "jl_load_and_lookup", lookup, (void *)&real_lookup,
              "inference and package loading");
}
