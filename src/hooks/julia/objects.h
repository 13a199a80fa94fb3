/*
 * Reading Julia's objects. Nothing here allocates on Julia's heap, takes one of its locks or
 * reaches a safepoint. Fields are found by name at run time, so a changed layout cannot mislead.
 */
#ifndef JLT_HOOKS_JULIA_OBJECTS_H
#define JLT_HOOKS_JULIA_OBJECTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct julia_object julia_object;
typedef const julia_object *object;

typedef enum object_kind {
    IS_DATATYPE,
    IS_UNION,
    IS_UNIONALL,
    IS_TYPEVAR,
    IS_VARARG,
    IS_TYPENAME,
    IS_SYMBOL,
    IS_MODULE,
    IS_METHOD,
    IS_INSTANCE,
    IS_CODE,
    IS_INT64,
    IS_BOTTOM,
    IS_STRING,
    IS_OTHER,
} object_kind;

typedef enum object_field {
    DATATYPE_NAME,
    DATATYPE_PARAMETERS,
    DATATYPE_HASH,
    UNION_A,
    UNION_B,
    UNIONALL_VAR,
    UNIONALL_BODY,
    TYPEVAR_NAME,
    TYPEVAR_LOWER,
    TYPEVAR_UPPER,
    VARARG_TYPE,
    VARARG_LENGTH,
    TYPENAME_NAME,
    TYPENAME_MODULE,
    TYPENAME_WRAPPER,
    METHOD_NAME,
    METHOD_MODULE,
    METHOD_SIGNATURE,
    METHOD_WORLD,
    METHOD_FILE,
    METHOD_LINE,
    INSTANCE_DEF,
    INSTANCE_TYPES,
    INSTANCE_CACHE,
    CODE_DEF,
    CODE_NEXT,
    CODE_MIN_WORLD,
    CODE_MAX_WORLD,
    CODE_INVOKE,
    CODE_FUNCTION,
    FIELD_COUNT,
} object_field;

/* May the rest be called? The first call, made once Julia runs, looks the layouts up. */
bool objects_ready(void);

/* NULL is IS_OTHER. */
object_kind object_kind_of(object value);
object object_type(object value);

/* The caller has checked the kind. A field that is not set is NULL. */
const void *object_address(object value, object_field field);
object object_get(object value, object_field field);

/* For fields that only some releases have. NULL if the value has none of that name. */
const void *object_address_named(object value, const char *field);

/* The same for a field that holds an object. The value may be NULL. */
object object_get_named(object value, const char *field);

/* A field that holds a world. */
size_t object_world(object value, object_field field);

/* Is its type this one of Core or Base? The value may be NULL. */
bool object_is_a(object value, const char *type);

/* The elements of a SimpleVector, or of a Vector of objects or words. All else has none. */
typedef struct object_list {
    const object *items;
    size_t count;
} object_list;
object_list object_elements(object vector);

size_t object_field_offset(object datatype, size_t index);
size_t object_parameter_count(object datatype);
object object_parameter(object datatype, size_t index);
bool object_has_typevar(object type, object variable);

/*
 * For a concrete type whose values are stored inline: their size, and the type of a field, which is
 * NULL past the last. For any other type the first gives false.
 */
bool object_inline_size(object type, size_t *size);
object object_field_type(object datatype, size_t index);

/* The newest value of a constant that the module itself defines. For other names it may be NULL. */
object object_constant(object module, const char *name);

/* The text of a symbol or a string, of a module's name, or of a data type's. */
const char *object_name(object value);

/* NULL for a module at the top. */
object object_module_parent(object module);

/* The name of the module at the top of its parents: a package, or Main, Base or Core. */
const char *object_package(object module);

/* Is it in Core, Base or Main, whose types go without their module? */
bool object_module_is_familiar(object module);
bool object_module_is_core(object module);

/* Is it this data type of Core or Base, with any parameters? */
bool object_is_builtin(object type, const char *name);

/* Julia's own plain printing, cut to fit. */
void object_print(object value, char *text, size_t size);

#endif
