/* What jlt why knows of each subject. The page puts an answer together when it is asked for. */
#include "analysis/export/frames.h"
#include "analysis/export/page_writer.h"
#include "analysis/report/chain.h"

enum { COMPILES_OF_EACH = 8 };

static const char *kind_of(const jlt_name *name) {
    static const char *const kinds[] = {
        [JLT_SUBJECT_NONE] = "other",      [JLT_SUBJECT_INSTANCE] = "instance",
        [JLT_SUBJECT_MODULE] = "module",   [JLT_SUBJECT_HEADER] = "header",
        [JLT_SUBJECT_PACKAGE] = "package", [JLT_SUBJECT_SOURCE] = "source",
        [JLT_SUBJECT_CALL] = "call",       [JLT_SUBJECT_DEFINITION] = "definition",
        [JLT_SUBJECT_OTHER] = "other"};
    return kinds[name->kind];
}

static void put_line(jlt_page *p, int line) {
    jlt_json_out_number(p->json, line > 0 ? (uint64_t)line : 0);
}

/* In the order of SubjectFields. */
static void put_subject(jlt_page *p, jlt_subject subject) {
    const jlt_view *view = p->view;
    const jlt_name *name = jlt_rollup_subject(&view->rollup, subject);
    const jlt_history *history = &view->histories[subject];
    jlt_chain_link link = jlt_chain_link_of(view, subject);
    yajl_gen_array_open(p->json);
    jlt_page_put_name(p, jlt_frame_subject_name(p->dataset, subject));
    jlt_page_put_name(p, name->subject.method);
    jlt_page_put_name(p, name->subject.file);
    put_line(p, name->line);
    jlt_page_put_name(p, kind_of(name));
    jlt_page_put_name(p, view->packages[subject]);
    jlt_page_put_subject(p, jlt_view_parent(view, subject));
    jlt_page_put_subject(p, link.next);
    jlt_page_put_subject(p, link.heading_for);
    jlt_page_put_name(p, history->has_cause ? jlt_reason_text(history->reason) : NULL);
    jlt_page_put_name(p, jlt_chain_called_at(view, subject).text);
    jlt_page_put_name(p, jlt_chain_own_code(view, subject));
    jlt_page_put_name(p, view->invalidated_by[subject]);
    jlt_json_out_number(p->json, history->compiles);
    jlt_json_out_number(p->json, subject);
    yajl_gen_array_close(p->json);
}

typedef struct compile_writer {
    jlt_page *page;
    uint8_t *written; /* by subject */
} compile_writer;

static void put_if(jlt_page *p, bool known, uint64_t value) {
    if (known)
        jlt_json_out_number(p->json, value);
    else
        yajl_gen_null(p->json);
}

static void put_compile(const jlt_profile_compile *compile, void *context) {
    const compile_writer *writer = context;
    jlt_page *p = writer->page;
    if (!compile->subject || writer->written[compile->subject] == COMPILES_OF_EACH)
        return;
    writer->written[compile->subject]++;
    yajl_gen_array_open(p->json);
    jlt_page_put_subject(p, compile->subject);
    put_if(p, compile->timed, compile->duration);
    put_if(p, compile->has_ir_size, compile->ir_before);
    put_if(p, compile->has_ir_size, compile->ir_after);
    if (compile->has_cause) {
        jlt_page_put_name(p, jlt_reason_text(compile->reason));
        jlt_page_put_subject(p, compile->trigger);
        jlt_page_put_name(p, compile->file);
        put_line(p, compile->line);
        jlt_page_put_name(p, compile->detail);
    }
    yajl_gen_array_close(p->json);
}

static void put_compiles(jlt_page *p) {
    compile_writer writer = {p, calloc(p->subject_count + 1, 1)};
    p->failed |= !writer.written;
    jlt_json_out_open_list(p->json, "compiles");
    for (size_t i = 0; writer.written && i < p->dataset->run_count; i++)
        p->failed |=
            !jlt_compiles_each(&p->dataset->runs[i].profile.compiles, put_compile, &writer);
    yajl_gen_array_close(p->json);
    free(writer.written);
}

static void put_code(jlt_page *p) {
    jlt_json_out_open_list(p->json, "code");
    for (size_t run = 0; run < p->dataset->run_count; run++) {
        const jlt_profile *profile = &p->dataset->runs[run].profile;
        for (size_t i = 0; i < profile->code_count; i++) {
            jlt_page_put_subject(p, profile->code[i].subject);
            jlt_json_out_number(p->json, profile->code[i].size);
        }
    }
    yajl_gen_array_close(p->json);
}

void jlt_page_put_subjects(jlt_page *p) {
    jlt_json_out_open_list(p->json, "subjects");
    for (size_t i = 0; i < p->subject_count; i++)
        put_subject(p, p->subjects[i]);
    yajl_gen_array_close(p->json);
    put_compiles(p);
    put_code(p);
}
