#include "analysis/import/trace_subjects.h"

uint32_t jlt_detail_intern(jlt_details *details, jlt_role role, const char *text, size_t size) {
    uint32_t *id = jlt_map_at(&details->by_text[role], text, size, sizeof *id);
    if (!id)
        return 0;
    if (!*id) {
        jlt_detail detail = {.text = jlt_map_key(id), .role = role};
        jlt_put_bytes(&details->by_id, &detail, sizeof detail);
        if (!details->by_id.failed)
            *id = (uint32_t)JLT_ITEM_COUNT(details->by_id, jlt_detail);
    }
    return *id;
}

void jlt_details_clear(jlt_details *details) {
    for (size_t role = 0; role < JLT_ROLES; role++)
        jlt_map_clear(&details->by_text[role]);
    free(details->by_id.data);
}

jlt_subject jlt_detail_subject(jlt_detail *detail, jlt_dataset *dataset) {
    if (detail->subject)
        return detail->subject;
    const jlt_demanglers *with =
        dataset->demanglers ? dataset->demanglers : &jlt_libiberty_demanglers;
    jlt_symbol names;
    char *file;
    if (!jlt_clang_detail_names(detail->role, detail->text, with, &names, &file))
        return JLT_NO_SUBJECT;
    detail->subject = jlt_name_intern(&dataset->names.of[JLT_SUBJECTS],
                                      (jlt_name){.subject = {names.instance, names.method, file}});
    jlt_symbol_clear(&names);
    free(file);
    return detail->subject;
}
