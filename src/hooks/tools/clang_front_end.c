/*
 * libclang-cpp alone is told that time tracing is on. The program and LLVM's passes still see the
 * truth, and if the user has asked for a trace, each call goes on to LLVM too.
 */
#include "hooks/tools/clang_front_end.h"

#include "hooks/cpu/cpu.h"
#include "hooks/elf/elf.h"
#include "hooks/tools/clang_spans.h"
#include "hooks/tools/unit.h"

#include <dlfcn.h>

/* libstdc++'s std::string. A TimeTraceMetadata is two of them, the detail and a file, and a line.
 */
typedef struct cxx_string {
    char *text;
    size_t length;
    char room[16];
} cxx_string;
typedef struct metadata {
    cxx_string strings[2];
    int line;
} metadata;

/* An llvm::function_ref is two words: this function, and the closure that it takes. */
typedef cpu_returns_object detail_maker;

/* A StringRef takes two registers too. Before LLVM 19 these return nothing. */
typedef void *begin_with_text(const char *name, size_t length, const char *detail, size_t size);
typedef void *begin_with_maker(const char *name, size_t length, detail_maker *make, void *closure);

static void *(*real_instance)(void);
static begin_with_text *real_begin, *real_begin_async;
static begin_with_maker *real_begin_string, *real_begin_metadata;
static void (*real_end)(void), (*real_end_entry)(void *entry);
static void (*delete_object)(void *memory);

static void *instance(void) {
    static char stand_in;
    void *real = real_instance();
    return real ? real : &stand_in;
}

static void *begin_text_with(begin_with_text *real, const char *name, size_t length,
                             const char *detail, size_t size) {
    void *entry = real_instance() ? real(name, length, detail, size) : NULL;
    return clang_span_begin(clang_span_kind(name, length), detail, size, entry);
}

static void *begin(const char *name, size_t length, const char *detail, size_t size) {
    return begin_text_with(real_begin, name, length, detail, size);
}

static void *begin_async(const char *name, size_t length, const char *detail, size_t size) {
    return begin_text_with(real_begin_async, name, length, detail, size);
}

/* Making a detail is most of an event's cost, so it is done only where that names a subject. */
static void *begin_maker_with(begin_with_maker *real, int strings, const char *name, size_t length,
                              detail_maker *make, void *closure) {
    void *entry = real_instance() ? real(name, length, make, closure) : NULL;
    const clang_kind *kind = clang_span_kind(name, length);
    if (!clang_span_needs_detail(kind))
        return clang_span_begin(kind, "", 0, entry);
    metadata made;
    cpu_call(make, &made, closure, NULL, NULL);
    entry = clang_span_begin(kind, made.strings[0].text, made.strings[0].length, entry);
    for (cxx_string *each = made.strings; each < made.strings + strings; each++)
        if (each->text != each->room)
            delete_object(each->text);
    return entry;
}

static void *begin_string(const char *name, size_t length, detail_maker *make, void *closure) {
    return begin_maker_with(real_begin_string, 1, name, length, make, closure);
}

static void *begin_metadata(const char *name, size_t length, detail_maker *make, void *closure) {
    return begin_maker_with(real_begin_metadata, 2, name, length, make, closure);
}

static void end(void) {
    clang_span_end(NULL);
    if (real_instance())
        real_end();
}

static void end_entry(void *entry) {
    if (entry)
        clang_span_end(entry);
    if (real_instance())
        real_end_entry(entry);
}

static bool is_clang(const char *path) {
    return elf_is_named(path, "libclang-cpp");
}

#define BEGIN "_ZN4llvm22timeTraceProfilerBeginENS_9StringRefE"
#define MAKER(result) BEGIN "NS_12function_refIFN" result "vEEE"

void clang_front_end_install(void) {
    const struct {
        const char *name;
        void *hook, *real;
        bool is_needed;
    } calls[] = {{BEGIN "S0_", begin, &real_begin, true},
                 {MAKER("St7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE"), begin_string,
                  &real_begin_string, true},
                 {MAKER("S_17TimeTraceMetadataE"), begin_metadata, &real_begin_metadata, false},
                 {"_ZN4llvm27timeTraceAsyncProfilerBeginENS_9StringRefES0_", begin_async,
                  &real_begin_async, false},
                 {"_ZN4llvm20timeTraceProfilerEndEv", end, &real_end, true},
                 {"_ZN4llvm20timeTraceProfilerEndEPNS_22TimeTraceProfilerEntryE", end_entry,
                  &real_end_entry, false},
                 {"_ZN4llvm28getTimeTraceProfilerInstanceEv", instance, &real_instance, true}};
    enum { CALLS = sizeof calls / sizeof *calls };
    bool fits = (delete_object = dlsym(RTLD_DEFAULT, "_ZdlPv")) != NULL;
    for (size_t i = 0; i < CALLS; i++)
        fits &=
            (*(void **)calls[i].real = dlsym(RTLD_DEFAULT, calls[i].name)) || !calls[i].is_needed;
    /* The last one switches the events on, and tells whether clang has such calls at all. */
    bool is_on = false;
    for (size_t i = 0; fits && i < CALLS; i++)
        is_on = *(void **)calls[i].real && elf_patch_got(is_clang, calls[i].name, calls[i].hook);
    if (!is_on)
        unit_not_covered("the front end", "It needs a libclang-cpp that was built with libstdc++.");
}
