#include "jl_timing/jl_timing.h"
#include "runtime/runtime.h"

#include <gc.h>
#include <gc/gc_mark.h>
#include <stdarg.h>
#include <string.h>

/* Large enough that a small program never collects. Untouched pages cost nothing. */
#define FIRST_HEAP_BYTES ((size_t)16 << 20)

/* libgc's callback takes no context, and one collection runs at a time. */
static uint64_t collection_ns;
static bool takes_census;

static void add_size(void *object, size_t size, void *sum) {
    (void)object;
    *(uint64_t *)sum += size;
}

/* Without a census, a block with any live object in it counts in full. */
static uint64_t retained_bytes(void) {
    uint64_t sum = 0;
    if (!takes_census)
        return GC_get_heap_size() - GC_get_free_bytes();
    GC_enumerate_reachable_objects_inner(add_size, &sum);
    return sum;
}

static void time_collection(GC_EventType event) {
    static jlt_block block;
    static uint64_t in_use;
    if (event == GC_EVENT_START) {
        collection_ns -= jlt_runtime_now();
        in_use += GC_get_bytes_since_gc();
        block = jlt_block_begin_named("GC", "collect", JLT_NO_SUBJECT);
        jlt_gc_begin();
    } else if (event == GC_EVENT_END) {
        uint64_t retained = retained_bytes();
        jlt_gc_end(retained, in_use > retained ? in_use - retained : 0);
        in_use = retained;
        jlt_block_end(block);
        collection_ns += jlt_runtime_now();
    }
}

uint64_t jlt_heap_collection_ns(void) {
    return collection_ns;
}

void jlt_heap_start(bool census) {
    takes_census = census;
    if (GC_is_init_called())
        return;
    GC_set_all_interior_pointers(1);
    /* LLVM's static data is megabytes long and never points into this heap. */
    GC_set_no_dls(1);
    GC_INIT();
    GC_set_warn_proc(GC_ignore_warn_proc);
    GC_expand_hp(FIRST_HEAP_BYTES);
    GC_set_on_collection_event(time_collection);
}

static void *checked(jlt_runtime *rt, void *memory) {
    if (memory)
        return memory;
    rt->error_place = rt->place;
    rt->error = "OutOfMemoryError()";
    longjmp(*rt->handler, 1);
}

void *jlt_heap_alloc(jlt_runtime *rt, size_t size) {
    return checked(rt, GC_MALLOC(size));
}

void *jlt_heap_alloc_plain(jlt_runtime *rt, size_t size) {
    return checked(rt, GC_MALLOC_ATOMIC(size));
}

void *jlt_heap_new(jlt_runtime *rt, const jlt_type *type, size_t size, bool has_pointers) {
    void *memory = checked(rt, has_pointers ? GC_MALLOC(size) : GC_MALLOC_ATOMIC(size));
    rt->allocations++;
    rt->allocated_bytes += size;
    if (rt->is_instrumented) {
        if (!type->heap_type)
            ((jlt_type *)type)->heap_type = jlt_heap_type_intern(jlt_type_name(rt, type));
        jlt_allocation_add(type->heap_type, size);
    }
    return memory;
}

void *jlt_heap_copy(jlt_runtime *rt, const void *bytes, size_t size) {
    void *copy = jlt_heap_alloc(rt, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

/* The capacity is the count rounded up to a power of two, so it need not be stored. */
void *jlt_heap_extend(jlt_runtime *rt, void *items, size_t count, size_t item_size) {
    if (items && (count & (count - 1)))
        return items;
    void *larger = jlt_heap_alloc(rt, (count ? 2 * count : 1) * item_size);
    return items ? memcpy(larger, items, count * item_size) : larger;
}

static char *format_list(jlt_runtime *rt, const char *format, va_list args)
    __attribute__((format(printf, 2, 0)));
static char *format_list(jlt_runtime *rt, const char *format, va_list args) {
    va_list again;
    va_copy(again, args);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = jlt_heap_alloc_plain(rt, size);
    (void)vsnprintf(text, size, format, args);
    return text;
}

char *jlt_heap_format(jlt_runtime *rt, const char *format, ...) {
    va_list args;
    va_start(args, format);
    char *text = format_list(rt, format, args);
    va_end(args);
    return text;
}

void jlt_text_add(jlt_runtime *rt, jlt_text *text, const char *bytes, size_t size) {
    if (text->size + size >= text->capacity) {
        text->capacity = 2 * text->size + size + 16;
        char *larger = text->is_string ? jlt_heap_new(rt, rt->types.string, text->capacity, false)
                                       : jlt_heap_alloc_plain(rt, text->capacity);
        text->bytes = memcpy(larger, jlt_text_end(text), text->size);
    }
    memcpy(text->bytes + text->size, bytes, size);
    text->bytes[text->size += size] = '\0';
}

void jlt_text_format(jlt_runtime *rt, jlt_text *text, const char *format, ...) {
    va_list args;
    va_start(args, format);
    const char *part = format_list(rt, format, args);
    va_end(args);
    jlt_text_add(rt, text, part, strlen(part));
}

void jlt_runtime_raise(jlt_runtime *rt, const jlt_place *place, const char *format, ...) {
    va_list args;
    va_start(args, format);
    rt->error = format_list(rt, format, args);
    va_end(args);
    place = place ? place : rt->place;
    /* The place may be in a frame that the jump leaves. */
    rt->error_place = place ? jlt_heap_copy(rt, place, sizeof *place) : NULL;
    longjmp(*rt->handler, 1);
}
