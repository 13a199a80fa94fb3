#include "hooks/julia/type_names.h"

#include "hooks/julia/code_names.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* A type is a graph, and its text can be exponentially longer than it is. */
enum { MAX_DEPTH = 48, MAX_BYTES = 64 << 10, MAX_VARIABLES = 32 };

static void show(jlt_buffer *out, object value, int depth);

_Thread_local module_style show_modules;

void show_module_prefix(jlt_buffer *out, object module) {
    object parent = object_module_parent(module);
    if (parent)
        show_module_prefix(out, parent);
    show_text(out, object_name(module));
    show_text(out, ".");
}

/* The type of sin is "#sin", and that of the body of a method with keywords "##sort#23". */
const char *show_function_name(object type) {
    const char *name = object_name(type);
    bool plain = name[0] == '#' && (name[1] == '#' || !strchr(name + 1, '#'));
    return plain && object_parameter_count(type) == 0 ? name + 1 : NULL;
}

static void show_qualified(jlt_buffer *out, object type, const char *name) {
    if (show_code) {
        if (name == object_name(type))
            code_show_type_name(out, type);
        else
            show_text(out, name); /* an alias, which Base exports */
        return;
    }
    object module = object_get(object_get(type, DATATYPE_NAME), TYPENAME_MODULE);
    if (module && (!object_module_is_familiar(module) ||
                   (show_modules.all && !object_module_is_core(module))))
        show_module_prefix(out, module);
    else
        show_modules.left_out = show_modules.left_out * 31 + (uintptr_t)module;
    bool odd = strchr(name, '#') != NULL;
    show_text(out, odd ? "var\"" : "");
    show_text(out, name);
    show_text(out, odd ? "\"" : "");
}

static void show_list(jlt_buffer *out, object type, size_t first, size_t end, int depth) {
    for (size_t i = first; i < end; i++) {
        show_text(out, i == first ? "{" : ", ");
        show(out, object_parameter(type, i), depth);
    }
    show_text(out, first < end ? "}" : "");
}

void show_parameters(jlt_buffer *out, object datatype) {
    show_list(out, datatype, 0, object_parameter_count(datatype), 0);
}

static void show_tuple_type(jlt_buffer *out, object type, int depth) {
    size_t count = object_parameter_count(type), same = 1;
    while (same < count && object_parameter(type, same) == object_parameter(type, 0))
        same++;
    if (count > 3 && same == count) {
        show_text(out, "NTuple{");
        show_integer(out, (int64_t)count);
        show_text(out, ", ");
        show(out, object_parameter(type, 0), depth);
        show_text(out, "}");
    } else if (type == object_get(object_get(type, DATATYPE_NAME), TYPENAME_WRAPPER)) {
        show_text(out, "Tuple");
    } else {
        show_text(out, count ? "Tuple" : "Tuple{}");
        show_list(out, type, 0, count, depth);
    }
}

static bool is_symbol(object value, const char *name) {
    return object_kind_of(value) == IS_SYMBOL && strcmp(object_name(value), name) == 0;
}

static bool is_cpu_address_space(object value) {
    return object_is_builtin(object_type(value), "AddrSpace") && *(const uint8_t *)value == 0;
}

/* The short name for a type such as Array{T, 1}, and which of its parameters is left, or NULL. */
static const char *alias_of(object type, size_t *kept) {
    static const char *const arrays[][3] = {{"Array", "Vector", "Matrix"},
                                            {"AbstractArray", "AbstractVector", "AbstractMatrix"},
                                            {"DenseArray", "DenseVector", "DenseMatrix"}};
    size_t count = object_parameter_count(type);
    if (count == 2 && object_kind_of(object_parameter(type, 1)) == IS_INT64) {
        int64_t rank = *(const int64_t *)object_parameter(type, 1);
        *kept = 0;
        for (size_t i = 0; (rank == 1 || rank == 2) && i < sizeof arrays / sizeof *arrays; i++)
            if (object_is_builtin(type, arrays[i][0]))
                return arrays[i][rank];
    }
    if (count == 3 && is_symbol(object_parameter(type, 0), "not_atomic") &&
        (!show_code || is_cpu_address_space(object_parameter(type, 2)))) {
        *kept = 1;
        if (object_is_builtin(type, "GenericMemory"))
            return "Memory";
        if (object_is_builtin(type, "GenericMemoryRef"))
            return "MemoryRef";
    }
    return NULL;
}

static bool is_free(object variable) {
    return object_kind_of(object_get(variable, TYPEVAR_LOWER)) == IS_BOTTOM &&
           object_is_builtin(object_get(variable, TYPEVAR_UPPER), "Any");
}

static bool only_ends(object type, size_t end, object variable) {
    if (object_parameter(type, end - 1) != variable || !is_free(variable))
        return false;
    for (size_t i = 0; i + 1 < end; i++)
        if (object_has_typevar(object_parameter(type, i), variable))
            return false;
    return true;
}

/* Leaves out trailing parameters that are the last of `variables`. Returns how many are left. */
static size_t show_datatype(jlt_buffer *out, object type, const object *variables, size_t count,
                            int depth) {
    const char *name = show_code ? NULL : show_function_name(type);
    if (name) {
        show_text(out, "typeof(");
        show_qualified(out, type, name);
        show_text(out, ")");
    } else if (object_is_builtin(type, "Tuple")) {
        show_tuple_type(out, type, depth);
    } else {
        size_t first = 0;
        name = alias_of(type, &first);
        size_t end = name ? first + 1 : object_parameter_count(type);
        first = name ? first : 0;
        for (; count && end > first && only_ends(type, end, variables[count - 1]); end--)
            count--;
        show_qualified(out, type, name ? name : object_name(type));
        show_list(out, type, first, end, depth);
    }
    return count;
}

/* Without parentheses, a bound's own `where` would take in what comes before it. */
static void show_bound(jlt_buffer *out, object bound, int depth) {
    bool enclose = show_code && object_kind_of(bound) == IS_UNIONALL;
    show_text(out, enclose ? "(" : "");
    show(out, bound, depth);
    show_text(out, enclose ? ")" : "");
}

static void show_bounds(jlt_buffer *out, object variable, int depth) {
    object lower = object_get(variable, TYPEVAR_LOWER), upper = object_get(variable, TYPEVAR_UPPER);
    bool has_lower = object_kind_of(lower) != IS_BOTTOM;
    if (has_lower) {
        show_bound(out, lower, depth);
        show_text(out, "<:");
    }
    show(out, variable, depth);
    /* Julia reads Int<:T as a variable named Int. */
    if (!object_is_builtin(upper, "Any") || (show_code && has_lower)) {
        show_text(out, "<:");
        show_bound(out, upper, depth);
    }
}

void show_bounded_variable(jlt_buffer *out, object variable) {
    show_bounds(out, variable, 0);
}

__attribute__((noinline)) static void show_unionall(jlt_buffer *out, object type, int depth) {
    object variables[MAX_VARIABLES], body = type;
    size_t count = 0;
    for (; count < MAX_VARIABLES && object_kind_of(body) == IS_UNIONALL; count++) {
        variables[count] = object_get(body, UNIONALL_VAR);
        body = object_get(body, UNIONALL_BODY);
        if (show_code)
            code_push_variable(variables[count]);
    }
    if (object_kind_of(body) != IS_DATATYPE) {
        show(out, body, depth);
    } else if (object_get(object_get(body, DATATYPE_NAME), TYPENAME_WRAPPER) == type) {
        show_qualified(out, body, object_name(body));
        return;
    } else {
        count = show_datatype(out, body, variables, count, depth);
    }
    for (size_t i = 0; i < count; i++) {
        show_text(out, i ? ", " : count > 1 ? " where {" : " where ");
        show_bounds(out, variables[i], depth);
    }
    show_text(out, count > 1 ? "}" : "");
}

static void show_union_members(jlt_buffer *out, object type, int depth) {
    for (; object_kind_of(type) == IS_UNION; type = object_get(type, UNION_B)) {
        show(out, object_get(type, UNION_A), depth);
        show_text(out, ", ");
    }
    show(out, type, depth);
}

static void show_vararg(jlt_buffer *out, object vararg, int depth) {
    object element = object_get(vararg, VARARG_TYPE), length = object_get(vararg, VARARG_LENGTH);
    show_text(out, "Vararg");
    if (!element)
        return;
    show_text(out, "{");
    show(out, element, depth);
    if (length) {
        show_text(out, ", ");
        show(out, length, depth);
    }
    show_text(out, "}");
}

__attribute__((noinline)) static void show_hash(jlt_buffer *out, object value) {
    char text[16] = "…";
    if (object_kind_of(value) == IS_DATATYPE)
        snprintf(text, sizeof text, "…%08" PRIx32,
                 *(const uint32_t *)object_address(value, DATATYPE_HASH));
    show_text(out, text);
}

static void show_by_kind(jlt_buffer *out, object value, int depth) {
    switch (object_kind_of(value)) {
    case IS_DATATYPE:
        show_datatype(out, value, NULL, 0, depth);
        break;
    case IS_UNIONALL:
        show_unionall(out, value, depth);
        break;
    case IS_UNION:
        show_text(out, "Union{");
        show_union_members(out, value, depth);
        show_text(out, "}");
        break;
    case IS_BOTTOM:
        show_text(out, "Union{}");
        break;
    case IS_VARARG:
        show_vararg(out, value, depth);
        break;
    case IS_TYPEVAR:
        if (show_code) {
            code_show_variable(out, value);
            break;
        }
        /* The name of a variable that the user never wrote, as in Vector{<:Real}, has a counter. */
        value = object_get(value, TYPEVAR_NAME);
        show_text(out, *object_name(value) == '#' ? "_" : object_name(value));
        break;
    default:
        show_value(out, value);
    }
}

static void show(jlt_buffer *out, object value, int depth) {
    bool too_large = ++depth > MAX_DEPTH || out->size > MAX_BYTES;
    if (!show_code) {
        if (too_large)
            show_hash(out, value);
        else
            show_by_kind(out, value, depth);
        return;
    }
    if (too_large || out->failed)
        code_refuse(CODE_TOO_LARGE);
    if (show_code->refusal)
        return;
    size_t outer_variables = show_code->variable_count;
    int outer_depth = show_code->depth;
    show_code->depth = depth;
    show_by_kind(out, value, depth);
    show_code->depth = outer_depth;
    show_code->variable_count = outer_variables;
}

void show_type(jlt_buffer *out, object type) {
    show(out, type, show_code ? show_code->depth : 0);
}
