#include "analysis/export/json_out.h"

#include <string.h>

static void print_plain(void *out, const char *text, size_t size) {
    fwrite_unlocked(text, 1, size, out);
}

/* In JSON a < can only be inside a string, where the escape means the same. */
static void print_in_page(void *out, const char *text, size_t size) {
    for (const char *end = text + size; text < end; text++)
        if (*text == '<')
            fputs_unlocked("\\u003c", out);
        else
            fputc_unlocked(*text, out);
}

yajl_gen jlt_json_out_create(FILE *out, bool in_page) {
    yajl_gen json = yajl_gen_alloc(NULL);
    if (json)
        yajl_gen_config(json, yajl_gen_print_callback, in_page ? print_in_page : print_plain, out);
    return json;
}

void jlt_json_out_text(yajl_gen json, const char *text) {
    yajl_gen_string(json, (const unsigned char *)text, strlen(text));
}

/* yajl's own integers are signed, and go through sprintf. */
void jlt_json_out_number(yajl_gen json, uint64_t value) {
    char digits[20], *end = digits + sizeof digits, *at = end;
    do
        *--at = (char)('0' + value % 10);
    while (value /= 10);
    yajl_gen_number(json, at, (size_t)(end - at));
}

void jlt_json_out_text_field(yajl_gen json, const char *key, const char *text) {
    jlt_json_out_text(json, key);
    jlt_json_out_text(json, text);
}

void jlt_json_out_number_field(yajl_gen json, const char *key, uint64_t value) {
    jlt_json_out_text(json, key);
    jlt_json_out_number(json, value);
}

void jlt_json_out_open_list(yajl_gen json, const char *key) {
    jlt_json_out_text(json, key);
    yajl_gen_array_open(json);
}
