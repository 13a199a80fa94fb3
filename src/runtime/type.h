/*
 * Julia's types. They are interned and immutable, so equal types are equal pointers.
 *
 * A type that Julia writes with `where` has wildcards here: Vector is Array{<:Any, 1}. Variables
 * occur only in the signature of a method and in the declaration of a family.
 */
#ifndef JLT_RUNTIME_TYPE_H
#define JLT_RUNTIME_TYPE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define JLT_MAX_TYPE_DEPTH 100
#define JLT_MAX_TYPE_NODES 100000
#define JLT_MAX_TYPE_VARS 16

typedef struct jlt_runtime jlt_runtime;
typedef struct jlt_type jlt_type;
struct jlt_place;

/* A growing array on the heap (see JLT_PUSH). All zeroes is an empty one. */
#define JLT_LIST(type)                                                                             \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count;                                                                              \
    }
typedef JLT_LIST(const jlt_type *) jlt_type_vector;

/*
 * A value whose type is not known at compile time. A number of up to 64 bits is held in `bits`,
 * zero-extended, so boxing it does not allocate; a struct is copied to the heap. A type as a value
 * has the type Type{T}. No value at all has a NULL type.
 */
typedef struct jlt_value {
    const jlt_type *type;
    union {
        int64_t bits;
        double real;
        float single;
        void *pointer;
    };
} jlt_value;

/* How a value of a type is stored. */
typedef enum jlt_layout {
    JLT_LAYOUT_BOXED, /* the type is not concrete: a jlt_value */
    JLT_LAYOUT_INTEGER,
    JLT_LAYOUT_FLOAT,
    JLT_LAYOUT_POINTER, /* a string, an array or a mutable struct, on the heap */
    JLT_LAYOUT_STRUCT,  /* its fields, in place; with none, the type has one value */
} jlt_layout;

/* A type before its parameters are given: what Vector{Int64} and Matrix{Bool} share. */
typedef struct jlt_family {
    const char *name;
    jlt_layout layout;
    size_t bytes; /* of a number */
    bool is_signed;
    bool is_users, is_closure;
    bool may_lack_fields; /* a constructor of its own may leave some unset */
    jlt_type_vector vars;
    /* These may mention the variables. `super` is NULL for Any. */
    const jlt_type *super;
    jlt_type_vector fields;
    JLT_LIST(const char *) field_names;
    const jlt_type *alias;                     /* what it stands for, if it is only a name */
    const char *function_name;                 /* of the type of a named function */
    struct jlt_function *calls, *constructors; /* what runs when a value, or the type, is called */
} jlt_family;

typedef enum jlt_type_kind {
    JLT_TYPE_DATA,
    JLT_TYPE_UNION,    /* of `params` */
    JLT_TYPE_VAR,      /* any type within `bound` */
    JLT_TYPE_WILDCARD, /* the same without a name, as a parameter: <:Real */
    JLT_TYPE_VARARG,   /* last in a tuple: params[0] repeated, params[1] times if that is given */
    JLT_TYPE_VALUE,    /* a parameter that is a plain value, as in Val{3} */
} jlt_type_kind;

/* Where the fields of a struct, a mutable struct or a tuple lie. */
typedef struct jlt_shape {
    size_t size, alignment;
    jlt_type_vector fields;
    JLT_LIST(size_t) offsets;
    bool has_pointers;
} jlt_shape;

struct jlt_type {
    jlt_type_kind kind;
    jlt_layout layout;
    jlt_family *family;
    const jlt_type *const *params;
    size_t count;
    const jlt_type *bound;
    jlt_value value;
    size_t index;      /* of a variable, among those of its method or family */
    size_t uses;       /* of a variable, in its method's signature */
    bool is_invariant; /* of a variable: it is a parameter somewhere, as in Vector{T} */
    bool is_member;    /* of a variable: it stands for one member of the union that bounds it */
    bool has_vars;
    bool is_hidden; /* it mentions a closure or a type of ours, which Julia names differently */
    bool has_named_vars; /* the program wrote it with `where`, and Julia would print those names */
    size_t depth, nodes;
    uint64_t weight; /* its nodes, and the size of its integers */
    size_t serial;

    /* Worked out on first use. Call the functions below. */
    const char *name;
    const jlt_type *super;
    const jlt_shape *shape;
    uint32_t heap_type; /* the profiler's id */
};

/* The built-in types. Those with parameters have wildcards for them. */
typedef struct jlt_types {
    const jlt_type *any, *bottom, *wildcard, *tuple, *ntuple, *vararg, *function, *nothing;
    const jlt_type *type, *data_type, *union_type, *union_all;
    const jlt_type *boolean, *int64, *uint64, *float32, *float64, *string, *array;
    jlt_type_vector named;
    jlt_type_vector aliases; /* the program's, that printing uses */
    struct jlt_interned_type *interned;
    size_t count;
} jlt_types;

/* ---- type.c: making types ------------------------------------------------------------------ */

void jlt_types_init(jlt_runtime *rt);

/* The type with these parameters, which are not checked. */
const jlt_type *jlt_type_apply(jlt_runtime *rt, jlt_family *family, const jlt_type *const *params,
                               size_t count);
const jlt_type *jlt_type_bare(jlt_runtime *rt, jlt_family *family);
const jlt_type *jlt_type_tuple(jlt_runtime *rt, const jlt_type *const *params, size_t count);
const jlt_type *jlt_type_array(jlt_runtime *rt, const jlt_type *element, int rank);
const jlt_type *jlt_type_union(jlt_runtime *rt, const jlt_type *a, const jlt_type *b);
const jlt_type *jlt_type_wildcard(jlt_runtime *rt, const jlt_type *bound);
const jlt_type *jlt_type_vararg(jlt_runtime *rt, const jlt_type *element, const jlt_type *length);
const jlt_type *jlt_type_var(jlt_runtime *rt, const char *name, size_t index,
                             const jlt_type *bound);

/* What the program's `head{params...}` gives. Raises Julia's errors. */
const jlt_type *jlt_type_instantiate(jlt_runtime *rt, const jlt_type *head,
                                     const jlt_type *const *params, size_t count);

/* Replaces each of `vars` by the type at its index in `with`. */
const jlt_type *jlt_type_substitute(jlt_runtime *rt, const jlt_type *type, jlt_type_vector vars,
                                    const jlt_type *const *with);

/* Between a parameter and the value that stands for it in a program: Int64, or 3. */
const jlt_type *jlt_type_from_value(jlt_runtime *rt, jlt_value value);
jlt_value jlt_type_to_value(jlt_runtime *rt, const jlt_type *parameter);

/* Type{T} for T, and back. The second gives NULL for other types. */
const jlt_type *jlt_type_singleton(jlt_runtime *rt, const jlt_type *type);
const jlt_type *jlt_type_denoted(const jlt_runtime *rt, const jlt_type *type);

/* What Julia's typeof gives for values of `type`: DataType in place of Type{Int64}. */
const jlt_type *jlt_type_of_values(const jlt_runtime *rt, const jlt_type *type);

/* NULL for Any. */
const jlt_type *jlt_type_super(jlt_runtime *rt, const jlt_type *type);

static inline bool jlt_type_is_concrete(const jlt_type *type) {
    return type->layout != JLT_LAYOUT_BOXED;
}

/* Can typeof give it? DataType can, although its values need a box. */
bool jlt_type_is_leaf(const jlt_runtime *rt, const jlt_type *type);

/* How often `var` occurs in `type`. */
size_t jlt_type_occurrences(const jlt_type *type, const jlt_type *var);

/* ---- alias.c: other names for types -------------------------------------------------------- */

/* `body where vars`. It takes parameters as a family does, and is expanded before any other use. */
const jlt_type *jlt_alias_create(jlt_runtime *rt, jlt_type_vector vars, const jlt_type *body);

static inline bool jlt_type_is_alias(const jlt_type *type) {
    return type->family && type->family->alias;
}

/* Other types stay as they are. If wildcards cannot express it, these give NULL, and refuse. */
const jlt_type *jlt_alias_try_expand(jlt_runtime *rt, const jlt_type *type);
const jlt_type *jlt_alias_expand(jlt_runtime *rt, const jlt_type *type,
                                 const struct jlt_place *place);

/* Notes a constant of the program's, so that its type prints by that name where Julia's would. */
void jlt_alias_declare(jlt_runtime *rt, const char *name, const jlt_type *type);

/* The alias that Julia prints for the type, or for some members of a union; or NULL. */
const jlt_type *jlt_alias_find(jlt_runtime *rt, const jlt_type *type);

/* ---- shape.c: storing values --------------------------------------------------------------- */

const jlt_shape *jlt_type_shape(jlt_runtime *rt, const jlt_type *type);

/* The bytes that a field or an element of this type takes. */
size_t jlt_type_size(jlt_runtime *rt, const jlt_type *type);
bool jlt_type_has_pointers(jlt_runtime *rt, const jlt_type *type);

static inline bool jlt_type_is_empty(jlt_runtime *rt, const jlt_type *type) {
    return type->layout == JLT_LAYOUT_STRUCT && jlt_type_size(rt, type) == 0;
}

/* Does a jlt_value of this concrete type point to a copy on the heap? */
bool jlt_type_is_copied(jlt_runtime *rt, const jlt_type *type);

/* The offset of a word that is NULL just while a value of the type is unset, or -1. */
ptrdiff_t jlt_type_unset_mark(jlt_runtime *rt, const jlt_type *type);

/* ---- subtype.c ----------------------------------------------------------------------------- */

/* What the variables of a signature stand for. Set `vars`, and leave the rest zero. */
typedef struct jlt_type_env {
    jlt_type_vector vars;
    const jlt_type *types[JLT_MAX_TYPE_VARS]; /* the least that each can be, or NULL */
    const jlt_type *most[JLT_MAX_TYPE_VARS];  /* NULL until it is met as a parameter: Vector{T} */
    unsigned elements[JLT_MAX_TYPE_VARS];     /* how often it was met as one of a tuple */
    bool in_bound;                            /* the match is at the T of <:T */
    struct jlt_type_choices *choices;         /* among the members of unions, during a match */
} jlt_type_env;

/* Sets `uses` and `is_invariant` of the variables in a signature, or in the body of an alias. */
void jlt_type_note_uses(const jlt_runtime *rt, const jlt_type *type, bool inside);

/* After a match, a variable's value in the method's body. NULL where Julia leaves it undefined. */
const jlt_type *jlt_type_env_value(const jlt_runtime *rt, const jlt_type_env *env, size_t index);

/* Is a <: b? The variables of `env` are bound; any other stands for every type in its bound. */
bool jlt_type_match(jlt_runtime *rt, const jlt_type *a, const jlt_type *b, jlt_type_env *env);
bool jlt_type_is_sub(jlt_runtime *rt, const jlt_type *a, const jlt_type *b);

/* Is a <: (b where vars)? The variables may differ for each case of a union in `a`. */
bool jlt_type_fits(jlt_runtime *rt, const jlt_type *a, const jlt_type *b, jlt_type_vector vars);

/* The type or its supertype in that family, and a tuple type's Vararg. NULL if there is none. */
const jlt_type *jlt_type_ancestor(jlt_runtime *rt, const jlt_type *type, const jlt_family *family);
const jlt_type *jlt_type_vararg_of(const jlt_type *tuple);

/* ---- lattice.c ----------------------------------------------------------------------------- */

/* A type that holds those values of `type` that are of the type `test`, or those that are not. */
const jlt_type *jlt_type_narrow(jlt_runtime *rt, const jlt_type *type, const jlt_type *test,
                                bool passes);

/* Julia's promote_typejoin: the nearest common supertype, with Nothing kept apart. */
const jlt_type *jlt_type_join(jlt_runtime *rt, const jlt_type *a, const jlt_type *b);

/* ---- specificity.c ------------------------------------------------------------------------- */

/* Julia's order for two signatures of which neither is a subtype of the other. */
bool jlt_type_is_more_specific(jlt_runtime *rt, const jlt_type *a, const jlt_type *b);

/* ---- type_name.c --------------------------------------------------------------------------- */

/* The second uses the program's aliases, as `print` does. */
const char *jlt_type_name(jlt_runtime *rt, const jlt_type *type);
const char *jlt_type_printed(jlt_runtime *rt, const jlt_type *type);

/* Notes that the program wrote the type with `where`. Printing it may then be refused. */
void jlt_type_note_where(jlt_runtime *rt, const jlt_type *type);

/* A copy of a union's members, in Julia's order. */
const jlt_type **jlt_type_members_in_order(jlt_runtime *rt, const jlt_type *type);

/* The names of `types`, each after `prefix`, with commas between. */
const char *jlt_type_list(jlt_runtime *rt, const jlt_type *const *types, size_t count,
                          const char *prefix);

#endif
