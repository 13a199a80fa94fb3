#include "runtime/runtime.h"
#include "runtime/table.h"

#include <string.h>

/* A family's address and its parameters are the key, so one look-up finds a type. */
typedef struct jlt_interned_type {
    jlt_type type;
    UT_hash_handle hh;
    const void *key[];
} jlt_interned_type;

typedef JLT_LIST(const jlt_type *) type_list;

const char *jlt_type_list(jlt_runtime *rt, const jlt_type *const *types, size_t count,
                          const char *prefix) {
    size_t size = 1;
    for (size_t i = 0; i < count; i++)
        size += strlen(prefix) + strlen(types[i]->name) + 2;
    char *text = jlt_heap_alloc_plain(rt, size), *end = text;
    *end = '\0';
    for (size_t i = 0; i < count; i++)
        end = stpcpy(stpcpy(stpcpy(end, i ? ", " : ""), prefix), types[i]->name);
    return text;
}

static const jlt_type *substitute(jlt_runtime *rt, const jlt_type *type, const jlt_type *with) {
    if (!type || !type->has_vars)
        return type;
    if (type->kind == JLT_TYPE_VAR)
        return with->params[type->index];
    if (!with->count)
        return jlt_type_apply(rt, type->family, NULL, 0);
    type_list params = {0};
    for (size_t i = 0; i < type->count; i++)
        JLT_PUSH(rt, params, substitute(rt, type->params[i], with));
    return jlt_type_apply(rt, type->family, params.items, params.count);
}

static void lay_out(jlt_runtime *rt, jlt_type *type) {
    static const size_t sizes[] = {[JLT_LAYOUT_BOXED] = sizeof(jlt_value),
                                   [JLT_LAYOUT_BOOL] = 1,
                                   [JLT_LAYOUT_INTEGER] = 8,
                                   [JLT_LAYOUT_FLOAT] = 8,
                                   [JLT_LAYOUT_POINTER] = sizeof(void *),
                                   [JLT_LAYOUT_STRUCT] = 0};
    const jlt_family *family = type->family;
    if (family && !type->has_vars && type->count == family->var_count)
        type->layout = family->layout;
    type->size = sizes[type->layout];
    if (!family || type->layout != JLT_LAYOUT_STRUCT)
        return;
    type_list fields = {0};
    for (size_t i = 0; i < family->field_count; i++) {
        JLT_PUSH(rt, fields, substitute(rt, family->fields[i], type));
        type->size += (fields.items[i]->size + 7) & ~(size_t)7;
    }
    type->fields = fields.items;
}

/* A NULL family makes a union. */
const jlt_type *jlt_type_apply(jlt_runtime *rt, jlt_family *family, const jlt_type *const *params,
                               size_t count) {
    const void *few[9];
    size_t key_size = (count + 1) * sizeof(void *);
    const void **key = count < 9 ? few : jlt_heap_alloc(rt, key_size);
    key[0] = family;
    for (size_t i = 0; i < count; i++)
        key[i + 1] = params[i];
    jlt_interned_type *entry;
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): hashes pointers as bytes
    HASH_FIND(hh, rt->types.interned, key, (unsigned)key_size, entry);
    if (entry)
        return &entry->type;

    entry = jlt_heap_alloc(rt, sizeof *entry + key_size);
    memcpy(entry->key, key, key_size);
    jlt_type *type = &entry->type;
    *type = (jlt_type){.kind = family ? JLT_TYPE_DATA : JLT_TYPE_UNION,
                       .family = family,
                       .name = family ? family->name : "Union",
                       .count = count,
                       .params = (const jlt_type *const *)&entry->key[1]};
    for (size_t i = 0; i < count; i++) {
        type->has_vars |= params[i]->has_vars;
        if (params[i]->depth >= type->depth)
            type->depth = params[i]->depth + 1;
    }
    if (type->depth > JLT_MAX_TYPE_DEPTH)
        jlt_runtime_refuse(rt, NULL, "types nested more than %d deep", JLT_MAX_TYPE_DEPTH);
    if (count || !family)
        type->name =
            jlt_heap_format(rt, "%s{%s}", type->name, jlt_type_list(rt, params, count, ""));
    type->super = family ? substitute(rt, family->super, type) : NULL;
    lay_out(rt, type);
    HASH_ADD_KEYPTR(hh, rt->types.interned, entry->key, (unsigned)key_size, entry);
    return type;
}

const jlt_type *jlt_type_apply1(jlt_runtime *rt, const jlt_type *bare, const jlt_type *param) {
    return jlt_type_apply(rt, bare->family, &param, 1);
}

const jlt_type *jlt_type_var(jlt_runtime *rt, const char *name, size_t index,
                             const jlt_type *bound) {
    return JLT_NEW(rt, jlt_type, .kind = JLT_TYPE_VAR, .name = name, .index = index, .super = bound,
                   .has_vars = true);
}

const jlt_type *jlt_type_of_function(jlt_runtime *rt, const char *name) {
    jlt_family *family =
        JLT_NEW(rt, jlt_family, .name = jlt_heap_format(rt, "typeof(%s)", name),
                .layout = JLT_LAYOUT_EMPTY, .super = rt->types.function, .function_name = name);
    return jlt_type_apply(rt, family, NULL, 0);
}

const jlt_type *jlt_type_denoted(const jlt_runtime *rt, const jlt_type *type) {
    return type->family == rt->types.type->family && type->count ? type->params[0] : NULL;
}

const jlt_type *jlt_type_of_values(const jlt_runtime *rt, const jlt_type *type) {
    return jlt_type_denoted(rt, type) ? rt->types.data_type : type;
}

/* ---- Unions -------------------------------------------------------------------------------- */

/* Julia's order of a union's members: singletons, plain bits, other types, bare families. */
static int rank(const jlt_type *type) {
    if (type->layout == JLT_LAYOUT_EMPTY)
        return 0;
    if (jlt_type_is_concrete(type) && type->layout != JLT_LAYOUT_POINTER)
        return 1;
    return type->family && type->count == type->family->var_count ? 2 : 3;
}

static int compare_members(const void *left, const void *right) {
    const jlt_type *a = *(const jlt_type *const *)left, *b = *(const jlt_type *const *)right;
    return rank(a) != rank(b) ? rank(a) - rank(b) : strcmp(a->name, b->name);
}

static void add_members(jlt_runtime *rt, type_list *members, const jlt_type *type) {
    if (type->kind == JLT_TYPE_UNION) {
        for (size_t i = 0; i < type->count; i++)
            add_members(rt, members, type->params[i]);
        return;
    }
    type_list kept = {0};
    for (size_t i = 0; i < members->count; i++) {
        if (jlt_type_is_sub(rt, type, members->items[i]))
            return;
        if (!jlt_type_is_sub(rt, members->items[i], type))
            JLT_PUSH(rt, kept, members->items[i]);
    }
    JLT_PUSH(rt, kept, type);
    *members = kept;
}

const jlt_type *jlt_type_union(jlt_runtime *rt, const jlt_type *a, const jlt_type *b) {
    if (jlt_type_is_sub(rt, b, a))
        return a;
    if (jlt_type_is_sub(rt, a, b))
        return b;
    type_list members = {0};
    add_members(rt, &members, a);
    add_members(rt, &members, b);
    if (members.count > 1)
        qsort(members.items, members.count, sizeof(jlt_type *), compare_members);
    return jlt_type_apply(rt, NULL, members.items, members.count);
}

/* ---- Subtyping ----------------------------------------------------------------------------- */

static bool bind(const jlt_runtime *rt, const jlt_type *a, const jlt_type *var, bool exact,
                 jlt_type_env *env) {
    const jlt_type *bound = env->types[var->index];
    if (bound && env->exact[var->index])
        return exact ? a == bound : jlt_type_is_sub(rt, a, bound);
    /* The diagonal rule: a variable that is the type of two arguments is one concrete type. */
    if (bound && !exact)
        return a == bound && (jlt_type_is_concrete(a) || a->kind == JLT_TYPE_VAR);
    if ((bound && !jlt_type_is_sub(rt, bound, a)) || !jlt_type_is_sub(rt, a, var->super))
        return false;
    env->types[var->index] = a;
    env->exact[var->index] = exact;
    return true;
}

/* Parameters are invariant: Vector{Int64} is not a Vector{Real}. */
static bool match_exactly(const jlt_runtime *rt, const jlt_type *a, const jlt_type *b,
                          jlt_type_env *env) {
    if (b->kind == JLT_TYPE_VAR)
        return bind(rt, a, b, true, env);
    if (!b->has_vars || a->family != b->family || a->count != b->count)
        return a == b;
    for (size_t i = 0; i < a->count; i++)
        if (!match_exactly(rt, a->params[i], b->params[i], env))
            return false;
    return true;
}

bool jlt_type_match(const jlt_runtime *rt, const jlt_type *a, const jlt_type *b,
                    jlt_type_env *env) {
    if (b == rt->types.any || (a == b && !b->has_vars))
        return true;
    if (b->kind == JLT_TYPE_VAR)
        return bind(rt, a, b, false, env);
    if (a->kind == JLT_TYPE_VAR)
        return jlt_type_match(rt, a->super, b, env);
    if (a->kind == JLT_TYPE_UNION) {
        for (size_t i = 0; i < a->count; i++)
            if (!jlt_type_match(rt, a->params[i], b, env))
                return false;
        return true;
    }
    if (b->kind == JLT_TYPE_UNION) {
        for (size_t i = 0; i < b->count; i++) {
            jlt_type_env trial = *env;
            if (jlt_type_match(rt, a, b->params[i], &trial)) {
                *env = trial;
                return true;
            }
        }
        return false;
    }
    while (a && a->family != b->family)
        a = a->super;
    if (!a || !b->count)
        return a != NULL;
    if (a->count != b->count)
        return false;
    bool covariant = b->family == rt->types.tuple->family;
    for (size_t i = 0; i < b->count; i++)
        if (!(covariant ? jlt_type_match : match_exactly)(rt, a->params[i], b->params[i], env))
            return false;
    return true;
}

bool jlt_type_is_sub(const jlt_runtime *rt, const jlt_type *a, const jlt_type *b) {
    return a == b || jlt_type_match(rt, a, b, &(jlt_type_env){0});
}

/* ---- The built-in types -------------------------------------------------------------------- */

/* `var` is the family's one parameter, or NULL. */
static const jlt_type *declare(jlt_runtime *rt, const char *name, const jlt_type *var,
                               const jlt_type *super, jlt_layout layout) {
    jlt_family *family = JLT_NEW(rt, jlt_family, .name = name, .layout = layout, .super = super,
                                 .var_count = var != NULL);
    const jlt_type **next = rt->types.named;
    while (*next)
        next++;
    return *next = jlt_type_apply(rt, family, NULL, 0);
}

void jlt_types_init(jlt_runtime *rt) {
    jlt_types *t = &rt->types;
    const jlt_layout abstract = JLT_LAYOUT_BOXED;
    t->any = declare(rt, "Any", NULL, NULL, abstract);
    t->bottom = jlt_type_apply(rt, NULL, NULL, 0);
    const jlt_type *var = jlt_type_var(rt, "T", 0, t->any);

    t->tuple =
        jlt_type_apply(rt, JLT_NEW(rt, jlt_family, .name = "Tuple", .super = t->any), NULL, 0);
    t->type = declare(rt, "Type", var, t->any, JLT_LAYOUT_EMPTY);
    t->data_type =
        jlt_type_apply(rt, JLT_NEW(rt, jlt_family, .name = "DataType", .super = t->type), NULL, 0);
    t->function = declare(rt, "Function", NULL, t->any, abstract);
    t->nothing = declare(rt, "Nothing", NULL, t->any, JLT_LAYOUT_EMPTY);

    t->number = declare(rt, "Number", NULL, t->any, abstract);
    const jlt_type *real = declare(rt, "Real", NULL, t->number, abstract);
    const jlt_type *integer = declare(rt, "Integer", NULL, real, abstract);
    t->boolean = declare(rt, "Bool", NULL, integer, JLT_LAYOUT_BOOL);
    const jlt_type *super = declare(rt, "Signed", NULL, integer, abstract);
    t->int64 = declare(rt, "Int64", NULL, super, JLT_LAYOUT_INTEGER);
    super = declare(rt, "AbstractFloat", NULL, real, abstract);
    t->float64 = declare(rt, "Float64", NULL, super, JLT_LAYOUT_FLOAT);
    super = declare(rt, "AbstractString", NULL, t->any, abstract);
    t->string = declare(rt, "String", NULL, super, JLT_LAYOUT_POINTER);

    super = jlt_type_apply1(rt, declare(rt, "AbstractVector", var, t->any, abstract), var);
    t->vector = declare(rt, "Vector", var, super, JLT_LAYOUT_POINTER);
    super = jlt_type_apply1(rt, declare(rt, "AbstractRange", var, super, abstract), var);
    t->range = declare(rt, "UnitRange", var, super, JLT_LAYOUT_STRUCT);
    t->range->family->fields =
        jlt_heap_copy(rt, (const jlt_type *[]){var, var}, 2 * sizeof(void *));
    t->range->family->field_count = 2;
}
