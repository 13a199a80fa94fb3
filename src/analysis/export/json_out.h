/* Shorthand for writing JSON to a stream with yajl. The caller checks ferror. */
#ifndef JLT_EXPORT_JSON_OUT_H
#define JLT_EXPORT_JSON_OUT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <yajl/yajl_gen.h>

/* With `in_page` no < is written as such, so the text cannot end or disturb a <script> element. */
yajl_gen jlt_json_out_create(FILE *out, bool in_page);

void jlt_json_out_text(yajl_gen json, const char *text); /* also a key */
void jlt_json_out_number(yajl_gen json, uint64_t value);
void jlt_json_out_text_field(yajl_gen json, const char *key, const char *text);
void jlt_json_out_number_field(yajl_gen json, const char *key, uint64_t value);
void jlt_json_out_open_list(yajl_gen json, const char *key);

#endif
