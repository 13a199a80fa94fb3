#include "passes/segment.h"

#include <link.h>

typedef struct search {
    uintptr_t address;
    jlt_segment found;
} search;

static int search_object(struct dl_phdr_info *object, size_t info_size, void *context) {
    (void)info_size;
    search *wanted = context;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        uintptr_t start = object->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && wanted->address - start < segment->p_memsz) {
            wanted->found = (jlt_segment){start, segment->p_memsz, segment->p_flags & PF_W};
            return 1;
        }
    }
    return 0;
}

jlt_segment jlt_segment_of(const void *address) {
    search wanted = {.address = (uintptr_t)address};
    dl_iterate_phdr(search_object, &wanted);
    return wanted.found;
}
