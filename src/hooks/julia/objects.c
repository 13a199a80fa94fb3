#include "hooks/julia/objects.h"

#include "hooks/julia/host.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

/*
 * A symbol is two links and a hash, then its text. A string or a simple vector is a length, then
 * the items.
 */
enum { SYMBOL_TEXT = 3 * sizeof(void *) };
typedef struct simple_vector {
    size_t length;
    object items[];
} simple_vector;

/* The start of Julia's ios_t, and room for the rest. */
typedef struct stream {
    char *buffer;
    char rest[512];
} stream;

static struct {
    object (*type_of)(object), (*symbol)(const char *);
    object (*module_name)(object), (*module_parent)(object);
    int (*field_index)(object type, object name, int must_exist);
    size_t (*field_offset)(object type, int from_one);
    int (*has_typevar)(object, object);
    size_t (*show)(stream *, object), (*put_char)(int, stream *);
    void *(*open_memory)(stream *, size_t);
    int (*close)(stream *);
    /* These three may be missing. */
    object (*find_symbol)(const char *), (*binding)(object module, object name, int create);
    int (*stored_inline)(object type);
    object *core, *base, *main, *types[IS_OTHER];
} julia;

static size_t offsets[FIELD_COUNT];
static bool ready;

static const char *import(void) {
    const elf_import imports[] = {
        {"jl_typeof", &julia.type_of},
        {"jl_symbol", &julia.symbol},
        {"jl_module_name", &julia.module_name},
        {"jl_module_parent", &julia.module_parent},
        {"jl_field_index", &julia.field_index},
        {"jl_get_field_offset", &julia.field_offset},
        {"jl_has_typevar", &julia.has_typevar},
        {"jl_static_show", &julia.show},
        {"ios_putc", &julia.put_char},
        {"ios_mem", &julia.open_memory},
        {"ios_close", &julia.close},
        {"jl_core_module", &julia.core},
        {"jl_base_module", &julia.base},
        {"jl_main_module", &julia.main},
        {"jl_datatype_type", &julia.types[IS_DATATYPE]},
        {"jl_uniontype_type", &julia.types[IS_UNION]},
        {"jl_unionall_type", &julia.types[IS_UNIONALL]},
        {"jl_tvar_type", &julia.types[IS_TYPEVAR]},
        {"jl_vararg_type", &julia.types[IS_VARARG]},
        {"jl_typename_type", &julia.types[IS_TYPENAME]},
        {"jl_symbol_type", &julia.types[IS_SYMBOL]},
        {"jl_module_type", &julia.types[IS_MODULE]},
        {"jl_method_type", &julia.types[IS_METHOD]},
        {"jl_method_instance_type", &julia.types[IS_INSTANCE]},
        {"jl_code_instance_type", &julia.types[IS_CODE]},
        {"jl_int64_type", &julia.types[IS_INT64]},
        {"jl_string_type", &julia.types[IS_STRING]},
        {"jl_typeofbottom_type", &julia.types[IS_BOTTOM]},
    };
    return HOST_IMPORT(imports);
}

static bool find_offset(object type, const char *field, size_t *offset) {
    int index = julia.field_index(type, julia.symbol(field), 0);
    if (index >= 0)
        *offset = julia.field_offset(type, index + 1);
    return index >= 0;
}

static const char *find_fields(void) {
    static const struct {
        object_kind kind;
        const char *name;
    } fields[FIELD_COUNT] = {
        [DATATYPE_NAME] = {IS_DATATYPE, "name"},
        [DATATYPE_PARAMETERS] = {IS_DATATYPE, "parameters"},
        [DATATYPE_HASH] = {IS_DATATYPE, "hash"},
        [UNION_A] = {IS_UNION, "a"},
        [UNION_B] = {IS_UNION, "b"},
        [UNIONALL_VAR] = {IS_UNIONALL, "var"},
        [UNIONALL_BODY] = {IS_UNIONALL, "body"},
        [TYPEVAR_NAME] = {IS_TYPEVAR, "name"},
        [TYPEVAR_LOWER] = {IS_TYPEVAR, "lb"},
        [TYPEVAR_UPPER] = {IS_TYPEVAR, "ub"},
        [VARARG_TYPE] = {IS_VARARG, "T"},
        [VARARG_LENGTH] = {IS_VARARG, "N"},
        [TYPENAME_NAME] = {IS_TYPENAME, "name"},
        [TYPENAME_MODULE] = {IS_TYPENAME, "module"},
        [TYPENAME_WRAPPER] = {IS_TYPENAME, "wrapper"},
        [METHOD_NAME] = {IS_METHOD, "name"},
        [METHOD_MODULE] = {IS_METHOD, "module"},
        [METHOD_SIGNATURE] = {IS_METHOD, "sig"},
        [METHOD_WORLD] = {IS_METHOD, "primary_world"},
        [METHOD_FILE] = {IS_METHOD, "file"},
        [METHOD_LINE] = {IS_METHOD, "line"},
        [INSTANCE_DEF] = {IS_INSTANCE, "def"},
        [INSTANCE_TYPES] = {IS_INSTANCE, "specTypes"},
        [INSTANCE_CACHE] = {IS_INSTANCE, "cache"},
        [CODE_DEF] = {IS_CODE, "def"},
        [CODE_NEXT] = {IS_CODE, "next"},
        [CODE_MIN_WORLD] = {IS_CODE, "min_world"},
        [CODE_MAX_WORLD] = {IS_CODE, "max_world"},
        [CODE_FUNCTION] = {IS_CODE, "specptr"},
        [CODE_INVOKE] = {IS_CODE, "invoke"},
    };
    for (int i = 0; i < FIELD_COUNT; i++)
        if (!find_offset(*julia.types[fields[i].kind], fields[i].name, &offsets[i]))
            return fields[i].name;
    return strcmp(object_name(julia.symbol("name")), "name") == 0 ? NULL : "the text of a symbol";
}

static void look_up(void) {
    const char *missing = import();
    if (missing || (missing = find_fields()))
        HOST_NOT_COVERED("the names of instances",
                         "Not covered: the names of instances. This build of Julia lacks %s.",
                         missing);
    ready = !missing;
    const elf_import optional[] = {{"jl_symbol_lookup", &julia.find_symbol},
                                   {"jl_get_module_binding", &julia.binding},
                                   {"jl_stored_inline", &julia.stored_inline}};
    HOST_IMPORT(optional);
}

bool objects_ready(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, look_up);
    return ready;
}

object object_type(object value) {
    return julia.type_of(value);
}

object_kind object_kind_of(object value) {
    object type = value ? julia.type_of(value) : NULL;
    object_kind kind = 0;
    while (kind < IS_OTHER && *julia.types[kind] != type)
        kind++;
    return kind;
}

const void *object_address(object value, object_field field) {
    return (const char *)value + offsets[field];
}

object object_get(object value, object_field field) {
    return __atomic_load_n((const object *)object_address(value, field), __ATOMIC_ACQUIRE);
}

const void *object_address_named(object value, const char *field) {
    size_t offset;
    return find_offset(julia.type_of(value), field, &offset) ? (const char *)value + offset : NULL;
}

object object_get_named(object value, const char *field) {
    const object *address = value ? (const object *)object_address_named(value, field) : NULL;
    return address ? __atomic_load_n(address, __ATOMIC_ACQUIRE) : NULL;
}

size_t object_world(object value, object_field field) {
    return __atomic_load_n((const size_t *)object_address(value, field), __ATOMIC_RELAXED);
}

bool object_is_a(object value, const char *type) {
    return value && object_is_builtin(julia.type_of(value), type);
}

/* An array starts with its data. The length follows, unless the array has a field for it. */
object_list object_elements(object vector) {
    if (object_is_a(vector, "SimpleVector"))
        return (object_list){((const simple_vector *)vector)->items,
                             ((const simple_vector *)vector)->length};
    if (!object_is_a(vector, "Array"))
        return (object_list){0};
    const size_t *length = object_address_named(vector, "size");
    return (object_list){*(const object *const *)vector,
                         length ? *length : ((const size_t *)vector)[1]};
}

size_t object_field_offset(object datatype, size_t index) {
    return julia.field_offset(datatype, (int)index + 1);
}

size_t object_parameter_count(object datatype) {
    return ((const simple_vector *)object_get(datatype, DATATYPE_PARAMETERS))->length;
}

object object_parameter(object datatype, size_t index) {
    return ((const simple_vector *)object_get(datatype, DATATYPE_PARAMETERS))->items[index];
}

bool object_has_typevar(object type, object variable) {
    return julia.has_typevar(type, variable) != 0;
}

static object get_named(object value, const char *field) {
    const object *address = value ? object_address_named(value, field) : NULL;
    return address ? __atomic_load_n(address, __ATOMIC_ACQUIRE) : NULL;
}

bool object_inline_size(object type, size_t *size) {
    if (object_kind_of(type) != IS_DATATYPE || !julia.stored_inline)
        return false;
    /* A layout is no Julia object. It starts with the size. */
    const uint32_t *layout = (const uint32_t *)get_named(type, "layout");
    if (!layout || !julia.stored_inline(type))
        return false;
    *size = *layout;
    return true;
}

object object_field_type(object datatype, size_t index) {
    const simple_vector *types = (const simple_vector *)get_named(datatype, "types");
    return types && index < types->length ? types->items[index] : NULL;
}

/* Julia's own getters may resolve an import, which takes a lock and allocates. */
object object_constant(object module, const char *name) {
    object symbol = julia.binding ? julia.find_symbol(name) : NULL;
    object binding = symbol ? julia.binding(module, symbol, 0) : NULL;
    /* Before 1.10 a binding is no object, but its name and then its value. */
    if (binding && *(const object *)binding == symbol)
        return ((const object *)binding)[1];
    /* Since 1.12 a constant has a value for each range of worlds, the newest first. */
    object newest = get_named(binding, "partitions");
    return newest ? get_named(newest, "restriction") : get_named(binding, "value");
}

const char *object_name(object value) {
    object_kind kind = object_kind_of(value);
    if (kind == IS_STRING)
        return (const char *)value + sizeof(size_t);
    if (kind == IS_MODULE)
        value = julia.module_name(value);
    else if (kind == IS_DATATYPE)
        value = object_get(object_get(value, DATATYPE_NAME), TYPENAME_NAME);
    else if (kind != IS_SYMBOL)
        return "";
    return (const char *)value + SYMBOL_TEXT;
}

object object_module_parent(object module) {
    object parent = julia.module_parent(module);
    return parent == module || module == *julia.base || module == *julia.core ? NULL : parent;
}

const char *object_package(object module) {
    for (object parent; (parent = object_module_parent(module));)
        module = parent;
    return object_name(module);
}

static bool is_builtin_module(object module) {
    for (; module; module = object_module_parent(module))
        if (module == *julia.base || module == *julia.core)
            return true;
    return false;
}

bool object_module_is_familiar(object module) {
    return module == *julia.main || is_builtin_module(module);
}

bool object_module_is_core(object module) {
    return module == *julia.core;
}

bool object_is_builtin(object type, const char *name) {
    return object_kind_of(type) == IS_DATATYPE && strcmp(object_name(type), name) == 0 &&
           is_builtin_module(object_get(object_get(type, DATATYPE_NAME), TYPENAME_MODULE));
}

void object_print(object value, char *text, size_t size) {
    stream memory;
    *text = '\0';
    if (!julia.open_memory(&memory, 0))
        return;
    julia.show(&memory, value);
    if (julia.put_char('\0', &memory) == 1)
        snprintf(text, size, "%s", memory.buffer);
    julia.close(&memory);
}
