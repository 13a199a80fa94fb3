#include "hooks/julia/namesakes.h"

#include "map/map.h"

typedef struct first_owner {
    uint32_t signature, count; /* of signatures with this name */
    uint64_t left_out;
} first_owner;

static jlt_map owners_by_name, later_numbers;

static uint32_t later_number(first_owner *first, uint32_t signature) {
    const uintptr_t key[] = {(uintptr_t)first, signature};
    uint32_t *number = jlt_map_at(&later_numbers, key, sizeof key, sizeof *number);
    if (number && !*number)
        *number = ++first->count;
    return number ? *number : 0;
}

namesake namesake_find(const jlt_buffer *name, uint32_t signature, uint64_t left_out) {
    namesake found = {0};
    jlt_maps_lock();
    first_owner *first = jlt_map_at(&owners_by_name, name->data, name->size, sizeof *first);
    if (first && !first->count)
        *first = (first_owner){.signature = signature, .count = 1, .left_out = left_out};
    if (first) {
        found.number = first->signature == signature ? 1 : later_number(first, signature);
        found.other_modules = found.number > 1 && first->left_out != left_out;
    }
    jlt_maps_unlock();
    return found;
}
