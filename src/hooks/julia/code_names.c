#include "hooks/julia/code_names.h"

#include "hooks/julia/value_names.h"
#include "jl_timing/julia_text.h"

_Thread_local code_style *show_code;

void code_refuse(const char *reason) {
    if (!show_code->refusal)
        show_code->refusal = reason;
}

static bool is_identifier(const char *text) {
    return *text && jlt_julia_identifier_length(text) == strlen(text);
}

static bool needs_escapes(const char *text) {
    return !*text || jlt_julia_literal_length(text) < strlen(text);
}

__attribute__((noinline)) void code_show_symbol(jlt_buffer *out, const char *text) {
    /* The parser would normalise :name if it were not ASCII, but leaves a string alone. */
    bool plain = is_identifier(text);
    show_text(out, plain ? ":" : "Symbol(\"");
    while (*text) {
        size_t length = jlt_julia_literal_length(text);
        jlt_put_bytes(out, text, length);
        text += length;
        if (*text) {
            char escape[8];
            snprintf(escape, sizeof escape, "\\x%02x", (unsigned char)*text++);
            show_text(out, escape);
        }
    }
    show_text(out, plain ? "" : "\")");
}

static void show_name(jlt_buffer *out, const char *name) {
    bool plain = is_identifier(name);
    show_text(out, plain ? "" : "var\"");
    show_text(out, name);
    show_text(out, plain ? "" : "\"");
}

static void show_global(jlt_buffer *out, object module, const char *name) {
    bool escaped = needs_escapes(name);
    show_text(out, escaped ? "getglobal(" : "");
    code_show_module(out, module);
    show_text(out, escaped ? ", " : ".");
    (escaped ? code_show_symbol : show_name)(out, name);
    show_text(out, escaped ? ")" : "");
}

void code_show_module(jlt_buffer *out, object module) {
    enum { MAX_MODULE_DEPTH = 32 };
    object parent = object_module_parent(module);
    const char *name = object_name(module);
    int depth = 0;
    for (object outer = parent; outer; outer = object_module_parent(outer))
        depth++;
    if (depth > MAX_MODULE_DEPTH)
        code_refuse(CODE_TOO_LARGE);
    else if (*name == '#' || (!parent && needs_escapes(name)))
        code_refuse("it uses an anonymous module");
    else if (!parent)
        show_name(out, name);
    else if (object_constant(parent, name) != module)
        code_refuse("it uses an anonymous or replaced module");
    else
        show_global(out, parent, name);
}

/* Types of Core that every module sees, and that hardly any package has a namesake of. */
static bool goes_without_module(object module, const char *name) {
    static const char *const names[] = {
        "Any",     "Array",   "Bool",   "Char",   "DataType", "Expr",    "Float16",
        "Float32", "Float64", "Int128", "Int16",  "Int32",    "Int64",   "Int8",
        "Module",  "Nothing", "String", "Symbol", "Type",     "Tuple",   "NamedTuple",
        "UInt128", "UInt16",  "UInt32", "UInt64", "UInt8",    "Function"};
    for (size_t i = 0; object_module_is_core(module) && i < sizeof names / sizeof *names; i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return false;
}

/* The 3 of "#3#4" counts all that Main has lowered so far, so in another run it is another closure.
 */
static bool is_numbered_in_main(object module, const char *name) {
    return name[0] == '#' && name[strspn(name, "#0123456789")] == '\0' &&
           !object_module_parent(module) && strcmp(object_name(module), "Main") == 0;
}

void code_show_type_name(jlt_buffer *out, object datatype) {
    object type_name = object_get(datatype, DATATYPE_NAME);
    object module = object_get(type_name, TYPENAME_MODULE);
    const char *name = object_name(datatype);
    object function = module && *name == '#' ? object_constant(module, name + 1) : NULL;
    if (!module) {
        code_refuse("it uses a type of no module");
    } else if (is_numbered_in_main(module, name)) {
        code_refuse("it uses a closure that Main knows only by a number");
    } else if (goes_without_module(module, name)) {
        show_text(out, name);
    } else if (function && object_type(function) == datatype) {
        show_text(out, "typeof(");
        show_global(out, module, name + 1);
        show_text(out, ")");
    } else {
        show_global(out, module, name);
        if (object_constant(module, name) != object_get(type_name, TYPENAME_WRAPPER))
            code_refuse("it uses a type whose name now means something else");
    }
}

void code_push_variable(object variable) {
    if (show_code->variable_count == CODE_MAX_VARIABLES)
        code_refuse(CODE_TOO_LARGE);
    else
        show_code->variables[show_code->variable_count++] = variable;
}

void code_show_variable(jlt_buffer *out, object variable) {
    size_t number = show_code->variable_count;
    while (number && show_code->variables[number - 1] != variable)
        number--;
    if (!number)
        code_refuse("it has a free type variable");
    show_text(out, "T");
    show_integer(out, (int64_t)number);
}
