#include "hooks/julia/instance.h"

#include "hooks/julia/frames.h"
#include "hooks/julia/host.h"
#include "hooks/julia/namesakes.h"
#include "hooks/julia/type_names.h"

#include <errno.h>
#include <string.h>

object instance_of(object value) {
    if (!value || !objects_ready())
        return NULL;
    if (object_kind_of(value) == IS_CODE)
        value = object_get(value, CODE_DEF);
    /* A CodeInstance's ABIOverride leads on by a field of the same name. */
    if (object_kind_of(value) == IS_OTHER) {
        const object *def = value ? object_address_named(value, "def") : NULL;
        value = def ? *def : NULL;
    }
    return object_kind_of(value) == IS_INSTANCE ? value : NULL;
}

static object body_of(object type) {
    while (object_kind_of(type) == IS_UNIONALL)
        type = object_get(type, UNIONALL_BODY);
    return type;
}

static void show_full_name(jlt_buffer *out, object datatype, const char *name) {
    object module = object_get(object_get(datatype, DATATYPE_NAME), TYPENAME_MODULE);
    if (module)
        show_module_prefix(out, module);
    show_text(out, name);
}

/* What is called: a function, a constructor, a closure or a callable object. */
static void show_callee(jlt_buffer *instance, jlt_buffer *method, object type) {
    object callee = body_of(type);
    bool constructs = object_is_builtin(callee, "Type");
    object made = constructs ? object_parameter(callee, 0) : NULL;
    if (object_kind_of(body_of(made)) == IS_DATATYPE)
        callee = body_of(made);
    else
        constructs = false;

    const char *name = object_kind_of(callee) == IS_DATATYPE ? object_name(callee) : NULL;
    if (name && (constructs || *name == '#')) {
        const char *function = show_function_name(callee);
        show_full_name(method, callee, function ? function : name);
        jlt_put_bytes(instance, method->data, method->size);
        if (!constructs || callee == made)
            show_parameters(instance, callee);
        return;
    }
    show_text(method, "(::");
    if (name)
        show_full_name(method, callee, name);
    else
        show_type(method, type);
    show_text(method, ")");
    show_text(instance, "(::");
    show_type(instance, type);
    show_text(instance, ")");
}

/* The keywords of a call are a NamedTuple{(:by,), Tuple{typeof(abs)}}. */
static void show_keywords(jlt_buffer *out, object type) {
    bool plain = object_is_builtin(type, "NamedTuple");
    object names = plain ? object_parameter(type, 0) : NULL;
    object types = plain ? object_parameter(type, 1) : NULL;
    if (!names || !object_is_builtin(types, "Tuple") ||
        !object_is_builtin(object_type(names), "Tuple") ||
        object_parameter_count(types) != object_parameter_count(object_type(names))) {
        show_type(out, type);
        return;
    }
    for (size_t i = 0; i < object_parameter_count(types); i++) {
        show_text(out, i ? ", " : "");
        show_text(out, object_name(((const object *)names)[i]));
        show_text(out, "::");
        show_type(out, object_parameter(types, i));
    }
}

/* In place of a callee, an opaque closure's signature has the tuple of what it captures. */
static bool show_opaque_closure(jlt_buffer *instance, jlt_buffer *method, object def,
                                object captures) {
    const bool *is_opaque = object_is_builtin(captures, "Tuple")
                                ? object_address_named(def, "is_for_opaque_closure")
                                : NULL;
    const object *module = is_opaque && *is_opaque ? object_address_named(def, "module") : NULL;
    if (!module)
        return false;
    show_module_prefix(method, *module);
    show_text(method, "opaque closure");
    jlt_put_bytes(instance, method->data, method->size);
    show_parameters(instance, captures);
    return true;
}

static void show_signature(jlt_buffer *instance, jlt_buffer *method, object def, object signature) {
    object types = body_of(signature);
    size_t count = object_is_builtin(types, "Tuple") ? object_parameter_count(types) : 0;
    if (count == 0) {
        show_type(instance, signature);
        show_type(method, signature);
        return;
    }
    /* f(x; k) is Core.kwcall(keywords, f, x), and belongs with f. */
    size_t callee = count >= 3 && object_is_builtin(object_parameter(types, 0), "#kwcall") ? 2 : 0;
    if (!show_opaque_closure(instance, method, def, object_parameter(types, 0)))
        show_callee(instance, method, object_parameter(types, callee));
    show_text(instance, "(");
    for (size_t i = callee + 1; i < count; i++) {
        show_text(instance, i > callee + 1 ? ", " : "");
        show_type(instance, object_parameter(types, i));
    }
    if (callee) {
        show_text(instance, "; ");
        show_keywords(instance, object_parameter(types, 1));
    }
    show_text(instance, ")");
    for (; signature != types; signature = object_get(signature, UNIONALL_BODY)) {
        show_text(instance, " where ");
        show_bounded_variable(instance, object_get(signature, UNIONALL_VAR));
    }
}

/*
 * A name that other argument types have taken gets the modules of its types. If they are the same,
 * as for a type that was defined again, it gets a number.
 */
static void show_apart(jlt_buffer *instance, jlt_buffer *method, object def, object signature) {
    object types = body_of(signature);
    uint32_t hash = object_kind_of(types) == IS_DATATYPE
                        ? *(const uint32_t *)object_address(types, DATATYPE_HASH)
                        : 0;
    namesake found = {0};
    for (int attempt = 0; attempt == 0 || (attempt == 1 && found.other_modules); attempt++) {
        instance->size = method->size = 0;
        show_modules = (module_style){.all = attempt == 1};
        show_signature(instance, method, def, signature);
        if (instance->failed)
            return;
        found = namesake_find(instance, hash, show_modules.left_out);
    }
    instance->failed = found.number == 0;
    if (found.number > 1) {
        show_text(instance, " no. ");
        show_integer(instance, found.number);
    }
}

jlt_subject instance_subject(object instance) {
    if (!instance || !jlt_is_timing())
        return JLT_NO_SUBJECT;
    FRAMES_OWN_COST(names);
    int saved_errno = errno;
    jlt_buffer name = {0}, family = {0};
    julia_place place = {0};
    object def = object_get(instance, INSTANCE_DEF);
    if (object_kind_of(def) == IS_METHOD) {
        show_apart(&name, &family, def, object_get(instance, INSTANCE_TYPES));
        place.file = object_name(object_get(def, METHOD_FILE));
        place.line = *(const int32_t *)object_address(def, METHOD_LINE);
    } else {
        if (object_kind_of(def) == IS_MODULE)
            show_module_prefix(&name, def);
        show_text(&name, "top-level scope");
        jlt_put_bytes(&family, name.data, name.size);
        place = instance_toplevel_place();
    }
    jlt_put_string(&name, "");
    jlt_put_string(&family, "");
    jlt_subject subject =
        name.failed || family.failed
            ? JLT_NO_SUBJECT
            : jlt_subject_intern((char *)name.data, (char *)family.data, place.file, place.line);
    object module = object_kind_of(def) == IS_METHOD ? object_get(def, METHOD_MODULE) : def;
    if (object_kind_of(module) == IS_MODULE)
        jlt_subject_add_attribute(subject, JLT_ATTRIBUTE_PACKAGE, object_package(module));
    free(name.data);
    free(family.data);
    errno = saved_errno;
    return subject;
}

void instance_show_method(jlt_buffer *out, object method) {
    jlt_buffer family = {0};
    show_modules = (module_style){0};
    show_signature(out, &family, method, object_get(method, METHOD_SIGNATURE));
    free(family.data);
}

static _Atomic jlt_subject last_statement;
static _Atomic bool last_is_macro_call;

void instance_set_toplevel(jlt_subject statement, bool is_macro_call) {
    last_statement = statement;
    last_is_macro_call = is_macro_call;
}

bool instance_toplevel_is_macro_call(void) {
    return last_is_macro_call;
}

julia_place instance_toplevel_place(void) {
    jlt_subject statement = last_statement;
    const jlt_name *name = jlt_subject_name(statement);
    return (julia_place){statement ? name->subject.file : NULL, name->line};
}
