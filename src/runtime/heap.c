#include "jl_timing/jl_timing.h"
#include "runtime/runtime.h"

#include <gc.h>
#include <stdarg.h>
#include <string.h>

/* Large enough that a small program never collects. Untouched pages cost nothing. */
#define FIRST_HEAP_BYTES ((size_t)16 << 20)

static void time_collection(GC_EventType event) {
#ifdef JL_TIMING_DISABLE
    (void)event;
#else
    /* libgc's callback takes no context, and one collection runs at a time. */
    static jlt_block block;
    if (event == GC_EVENT_START)
        block = jlt_block_begin_named("GC", "collect", JLT_NO_SUBJECT);
    else if (event == GC_EVENT_END)
        jlt_block_end(block);
#endif
}

void jlt_heap_start(void) {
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
