#include "hooks/julia/subjects.h"

#include "hooks/julia/instance.h"
#include "hooks/julia/late.h"
#include "hooks/julia/value_names.h"
#include "jl_timing/names.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

__attribute__((format(printf, 1, 2))) static char *format(const char *pattern, ...) {
    int saved_errno = errno;
    char *text;
    va_list arguments;
    va_start(arguments, pattern);
    if (vasprintf(&text, pattern, arguments) < 0)
        text = NULL;
    va_end(arguments);
    errno = saved_errno;
    return text;
}

/* It frees both titles. Without a family, the subject is its own. */
static jlt_subject intern(jlt_subject_kind kind, char *title, char *family, julia_place place,
                          const char *package) {
    int saved_errno = errno;
    char *name = title ? jlt_subject_spell(kind, title, strlen(title)) : NULL;
    char *method = family ? jlt_subject_spell(kind, family, strlen(family)) : NULL;
    jlt_subject subject =
        name ? jlt_subject_intern(name, method, place.file, place.line) : JLT_NO_SUBJECT;
    if (package)
        jlt_subject_add_attribute(subject, JLT_ATTRIBUTE_PACKAGE, package);
    free(title);
    free(family);
    free(name);
    free(method);
    errno = saved_errno;
    return subject;
}

jlt_subject subject_of_package(const char *name) {
    return intern(JLT_SUBJECT_PACKAGE, format("%s", name), NULL, (julia_place){0}, name);
}

jlt_subject subject_of_source(const char *file, int line, const char *package) {
    const char *name = basename(file);
    return intern(JLT_SUBJECT_SOURCE, line > 0 ? format("%s:%d", name, line) : format("%s", name),
                  format("%s", name), (julia_place){file, line}, package);
}

jlt_subject subject_of_call(code_place caller, const char *where) {
    julia_place place = {caller.file, caller.line};
    const char *method = jlt_subject_name(caller.instance)->subject.method;
    return intern(JLT_SUBJECT_CALL, format("%s%s", where, method), NULL, place, NULL);
}

jlt_subject subject_of_method(object method) {
    int saved_errno = errno;
    const char *package = object_package(object_get(method, METHOD_MODULE));
    julia_place place = {object_name(object_get(method, METHOD_FILE)),
                         *(const int32_t *)object_address(method, METHOD_LINE)};
    jlt_buffer signature = {0};
    instance_show_method(&signature, method);
    jlt_put_string(&signature, "");
    char *title = signature.failed ? NULL : format("%s in %s", signature.data, package);
    free(signature.data);
    errno = saved_errno;
    return intern(JLT_SUBJECT_DEFINITION, title, NULL, place, package);
}

typedef struct title {
    int length;
    const char *text;
} title;

static title title_of(const jlt_name *name) {
    const char *text = name->subject.instance + jlt_subject_title_offset(name->kind);
    return (title){*text ? (int)strlen(text) - 1 : 0, text};
}

jlt_subject subject_of_change(jlt_subject at_work) {
    const jlt_name *name = jlt_subject_name(at_work);
    julia_place place = {name->subject.file, name->line};
    char *text = name->kind == JLT_SUBJECT_PACKAGE
                     ? format("a definition in %.*s", title_of(name).length, title_of(name).text)
                     : format("a new binding or a deleted method");
    return intern(JLT_SUBJECT_DEFINITION, text, NULL, place, NULL);
}

jlt_subject subject_of_unseen_change(bool in_system_image) {
    const char *earlier = late_is_attached() ? JLT_UNATTACHED_DEFINITION : JLT_EARLIER_DEFINITION;
    const char *text = in_system_image ? earlier : JLT_UNKNOWN_DEFINITION;
    return intern(JLT_SUBJECT_DEFINITION, format("%s", text), NULL, (julia_place){0}, NULL);
}

static char *with_place(title what, const char *file, int line) {
    return file && *file ? format("%.*s at %s:%d", what.length, what.text, file, line)
                         : format("%.*s", what.length, what.text);
}

char *subject_describe_definition(jlt_subject definition) {
    const jlt_name *name = jlt_subject_name(definition);
    return with_place(title_of(name), name->subject.file, name->line);
}

char *subject_describe_place(code_place place) {
    const char *name =
        place.instance ? jlt_subject_name(place.instance)->subject.instance : "top-level code";
    return with_place((title){(int)strlen(name), name}, place.file, place.line);
}
