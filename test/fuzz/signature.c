/* Whatever passes as a signature fits on one line, and cannot start a comment. */
#include "analysis/export/signature_syntax.h"
#include "fuzz/fuzz.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    jlt_buffer packages = {0};
    if (text && jlt_signature_parse(text, &packages) &&
        (strpbrk(text, "\n\r") || strcspn(text, "#") < strcspn(text, "\"")))
        abort();
    free(packages.data);
    free(text);
    return 0;
}
