/* Any text has a method, as a symbol or as a name of C++ or Rust. */
#include "fuzz/fuzz.h"
#include "symbols/clang_events.h"
#include "symbols/cxx_method.h"
#include "symbols/rust.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    if (!text)
        return 0;
    /* Each line is a name, so that one file can seed them all. */
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        char *name = strdup(line);
        if (!name)
            abort();
        char *cxx = jlt_cxx_method(name), *rust = jlt_rust_method(name, false);
        if (!cxx || !rust || (*name && !*cxx))
            abort();
        free(cxx);
        free(rust);
        free(jlt_rust_method(name, true));
        jlt_rust_is_provided(name);
        free(jlt_rust_demangle_legacy(name));
        jlt_clang_event_classify(name);
        free(name);
    }
    free(text);
    return 0;
}
