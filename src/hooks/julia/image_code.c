#include "hooks/julia/image_code.h"

#include "hooks/julia/host.h"
#include "hooks/julia/instance.h"

#include <unwind.h>

typedef struct function {
    const void *start;
    object owner;
} function;

/* Julia keeps the list for its own backtraces. Its items are code, instances or NULL. */
typedef struct image {
    object_list owners;
    jlt_buffer functions; /* made when first needed */
} image;

static void (*real_register)(const void *base, const void *table, const object *owners,
                             size_t count);
static jlt_map images_by_base; /* under jlt_maps_lock */

static void register_image(const void *base, const void *table, const object *owners,
                           size_t count) {
    jlt_maps_lock();
    image *entry = jlt_map_at(&images_by_base, (const void *)&base, sizeof base, sizeof *entry);
    if (entry)
        entry->owners = (object_list){owners, count};
    jlt_maps_unlock();
    real_register(base, table, owners, count);
}

void image_code_install(void) {
    host_hook_if_called(HOST_RUNTIME, "jl_register_fptrs", register_image, (void *)&real_register);
}

static void list_functions(image *each) {
    for (size_t i = 0; i < each->owners.count; i++) {
        object owner = each->owners.items[i];
        object code =
            object_kind_of(owner) == IS_INSTANCE ? object_get(owner, INSTANCE_CACHE) : owner;
        for (; object_kind_of(code) == IS_CODE;
             code = code == owner ? NULL : object_get(code, CODE_NEXT))
            jlt_put_bytes(&each->functions, &(function){object_get(code, CODE_FUNCTION), owner},
                          sizeof(function));
    }
    each->owners.count = 0;
}

object image_code_instance(const void *base, uintptr_t address) {
    const void *start = _Unwind_FindEnclosingFunction((void *)address);
    object owner = NULL;
    jlt_maps_lock();
    image *entry = start ? jlt_map_find(&images_by_base, (const void *)&base, sizeof base) : NULL;
    if (entry)
        list_functions(entry);
    for (size_t i = 0; entry && !owner && i < JLT_ITEM_COUNT(entry->functions, function); i++)
        if (JLT_ITEMS(entry->functions, function)[i].start == start)
            owner = JLT_ITEMS(entry->functions, function)[i].owner;
    jlt_maps_unlock();
    return instance_of(owner);
}
