#include "runtime/table.h"
#include "runtime/value.h"

/* ---- Interning ----------------------------------------------------------------------------- */

/* A family's address, or else the kind, and then the parameters are the key. */
typedef struct jlt_interned_type {
    jlt_type type;
    UT_hash_handle hh;
    const void *key[];
} jlt_interned_type;

static bool is_open(const jlt_type *parameter) {
    return parameter->kind == JLT_TYPE_WILDCARD || parameter->kind == JLT_TYPE_VARARG;
}

static void describe(jlt_runtime *rt, jlt_type *type) {
    const jlt_family *family = type->family;
    bool is_tuple = family && rt->types.tuple && family == rt->types.tuple->family;
    bool concrete = family != NULL;
    type->is_hidden = family && (family->is_closure || strncmp(family->name, "__", 2) == 0);
    for (size_t i = 0; i < type->count; i++) {
        const jlt_type *param = type->params[i];
        concrete &= !is_open(param) && (!is_tuple || jlt_type_is_leaf(rt, param));
        type->has_vars |= param->has_vars;
        type->is_hidden |= param->is_hidden;
        type->depth = param->depth >= type->depth ? param->depth + 1 : type->depth;
        type->nodes += param->nodes;
        type->weight += param->weight;
    }
    if (type->depth > JLT_MAX_TYPE_DEPTH)
        jlt_runtime_refuse(rt, NULL, "types nested more than %d deep", JLT_MAX_TYPE_DEPTH);
    if (type->nodes > JLT_MAX_TYPE_NODES)
        jlt_runtime_refuse(rt, NULL, "types with more than %d parts", JLT_MAX_TYPE_NODES);
    if (concrete && !type->has_vars)
        type->layout = family->layout;
}

static const jlt_type *intern(jlt_runtime *rt, jlt_type_kind kind, jlt_family *family,
                              const void *const *words, size_t count) {
    const void *few[9];
    size_t key_size = (count + 1) * sizeof(void *);
    const void **key = count < 9 ? few : jlt_heap_alloc(rt, key_size);
    key[0] = family ? (void *)family : (void *)(uintptr_t)kind;
    for (size_t i = 0; i < count; i++)
        key[i + 1] = words[i];
    jlt_interned_type *entry;
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): hashes pointers as bytes
    HASH_FIND(hh, rt->types.interned, key, (unsigned)key_size, entry);
    if (entry)
        return &entry->type;

    entry = jlt_heap_alloc(rt, sizeof *entry + key_size);
    memcpy(entry->key, key, key_size);
    jlt_type *type = &entry->type;
    *type = (jlt_type){
        .kind = kind, .family = family, .nodes = 1, .weight = 1, .serial = rt->types.count++};
    if (kind != JLT_TYPE_VALUE) {
        type->params = (const jlt_type *const *)&entry->key[1];
        type->count = count;
        type->bound = kind == JLT_TYPE_WILDCARD ? type->params[0] : NULL;
        describe(rt, type);
    }
    HASH_ADD_KEYPTR(hh, rt->types.interned, entry->key, (unsigned)key_size, entry);
    return type;
}

const jlt_type *jlt_type_apply(jlt_runtime *rt, jlt_family *family, const jlt_type *const *params,
                               size_t count) {
    return intern(rt, JLT_TYPE_DATA, family, (const void *const *)params, count);
}

const jlt_type *jlt_type_bare(jlt_runtime *rt, jlt_family *family) {
    jlt_type_vector params = {0};
    while (params.count < family->vars.count)
        JLT_PUSH(rt, params, rt->types.wildcard);
    return jlt_type_apply(rt, family, params.items, params.count);
}

const jlt_type *jlt_type_tuple(jlt_runtime *rt, const jlt_type *const *params, size_t count) {
    return jlt_type_apply(rt, rt->types.tuple->family, params, count);
}

const jlt_type *jlt_type_array(jlt_runtime *rt, const jlt_type *element, int rank) {
    const jlt_type *params[] = {element, jlt_type_from_value(rt, jlt_value_int(rt, rank))};
    return jlt_type_apply(rt, rt->types.array->family, params, 2);
}

const jlt_type *jlt_type_wildcard(jlt_runtime *rt, const jlt_type *bound) {
    return intern(rt, JLT_TYPE_WILDCARD, NULL, (const void *[]){bound}, 1);
}

const jlt_type *jlt_type_vararg(jlt_runtime *rt, const jlt_type *element, const jlt_type *length) {
    return intern(
        rt, JLT_TYPE_VARARG, NULL,
        (const void *[]){element->kind == JLT_TYPE_WILDCARD ? element->bound : element, length},
        length && length->kind != JLT_TYPE_WILDCARD ? 2 : 1);
}

const jlt_type *jlt_type_var(jlt_runtime *rt, const char *name, size_t index,
                             const jlt_type *bound) {
    if (index >= JLT_MAX_TYPE_VARS)
        jlt_runtime_refuse(rt, NULL, "more than %d type variables", JLT_MAX_TYPE_VARS);
    return JLT_NEW(rt, jlt_type, .kind = JLT_TYPE_VAR, .name = name, .index = index, .bound = bound,
                   .has_vars = true, .nodes = 1, .weight = 1, .serial = rt->types.count++);
}

/* ---- Unions -------------------------------------------------------------------------------- */

/*
 * Members with variables come later, and bare variables last, as Julia tries them. So Union{T,
 * Nothing} leaves T alone when it meets Nothing, and Union{T, Vector{T}} takes an element type.
 */
static int compare_members(const void *left, const void *right) {
    const jlt_type *a = *(const jlt_type *const *)left, *b = *(const jlt_type *const *)right;
    int order = a->has_vars + (a->kind == JLT_TYPE_VAR) - b->has_vars - (b->kind == JLT_TYPE_VAR);
    return order ? order : a->serial < b->serial ? -1 : 1;
}

static void add_members(jlt_runtime *rt, jlt_type_vector *members, const jlt_type *type) {
    if (type->kind == JLT_TYPE_UNION) {
        for (size_t i = 0; i < type->count; i++)
            add_members(rt, members, type->params[i]);
        return;
    }
    jlt_type_vector kept = {0};
    for (size_t i = 0; i < members->count; i++) {
        if (jlt_type_is_sub(rt, type, members->items[i]))
            return;
        if (!jlt_type_is_sub(rt, members->items[i], type))
            JLT_PUSH(rt, kept, members->items[i]);
    }
    JLT_PUSH(rt, kept, type);
    *members = kept;
}

/* As in Julia, a tuple type is absorbed only by one member, not case by case by several. */
static bool absorbs(jlt_runtime *rt, const jlt_type *a, const jlt_type *b) {
    size_t i = 0;
    if (b->kind == JLT_TYPE_UNION) {
        while (i < b->count && absorbs(rt, a, b->params[i]))
            i++;
        return i == b->count;
    }
    if (a->kind != JLT_TYPE_UNION || !b->family || b->family != rt->types.tuple->family)
        return jlt_type_is_sub(rt, b, a);
    while (i < a->count && !jlt_type_is_sub(rt, b, a->params[i]))
        i++;
    return i < a->count;
}

const jlt_type *jlt_type_union(jlt_runtime *rt, const jlt_type *a, const jlt_type *b) {
    if (a == b || absorbs(rt, a, b))
        return a;
    if (absorbs(rt, b, a))
        return b;
    jlt_type_vector members = {0};
    add_members(rt, &members, a);
    add_members(rt, &members, b);
    if (members.count > 1)
        qsort(members.items, members.count, sizeof(jlt_type *), compare_members);
    return intern(rt, JLT_TYPE_UNION, NULL, (const void *const *)members.items, members.count);
}

/* ---- Giving parameters --------------------------------------------------------------------- */

static const jlt_type *need_type(jlt_runtime *rt, const jlt_type *param, const char *in) {
    if (param->kind == JLT_TYPE_VALUE || param->kind == JLT_TYPE_VARARG)
        jlt_runtime_raise(rt, NULL, "TypeError: in %s, expected Type, got %s", in,
                          jlt_type_name(rt, param));
    return param->kind == JLT_TYPE_WILDCARD ? param->bound : param;
}

static const jlt_type *make_union(jlt_runtime *rt, const jlt_type *const *params, size_t count) {
    const jlt_type *all = rt->types.bottom;
    for (size_t i = 0; i < count; i++)
        all = jlt_type_union(rt, all, need_type(rt, params[i], "Union"));
    return all;
}

static const jlt_type *make_tuple(jlt_runtime *rt, const jlt_type *const *params, size_t count) {
    jlt_type_vector items = {0};
    for (size_t i = 0; i < count; i++) {
        const jlt_type *param = params[i];
        int64_t times = 1;
        if (param->kind == JLT_TYPE_VARARG && i + 1 == count) {
            if (param->count == 1 || param->params[1]->kind != JLT_TYPE_VALUE) {
                JLT_PUSH(rt, items, param);
                break;
            }
            jlt_value length = param->params[1]->value;
            times = length.type == rt->types.int64 ? length.bits : -1;
            param = param->params[0];
        }
        if (param->kind == JLT_TYPE_VALUE || param == rt->types.bottom || times < 0 ||
            times > JLT_MAX_TYPE_NODES)
            jlt_runtime_refuse(rt, NULL, "%s in a tuple type", jlt_type_name(rt, params[i]));
        while (times--)
            JLT_PUSH(rt, items, need_type(rt, param, "Tuple"));
    }
    return jlt_type_tuple(rt, items.items, items.count);
}

/* A bound may mention earlier variables, as in {T, V<:Vector{T}}. */
static const jlt_type *check_parameter(jlt_runtime *rt, const jlt_family *family,
                                       const jlt_type *const *params, size_t index) {
    const jlt_type *param = params[index], *var = family->vars.items[index];
    const jlt_type *bound = jlt_type_substitute(rt, var->bound, family->vars, params);
    if (param->kind == JLT_TYPE_WILDCARD)
        return jlt_type_is_sub(rt, bound, param->bound) ? rt->types.wildcard : param;
    if (param->kind == JLT_TYPE_VARARG ||
        (!param->has_vars && !bound->has_vars && !jlt_type_is_sub(rt, param, bound)))
        jlt_runtime_raise(rt, NULL, "TypeError: in %s, in %s, expected %s<:%s, got %s",
                          family->name, var->name, var->name, jlt_type_name(rt, bound),
                          jlt_type_name(rt, param));
    return param;
}

const jlt_type *jlt_type_instantiate(jlt_runtime *rt, const jlt_type *head,
                                     const jlt_type *const *params, size_t count) {
    const jlt_types *t = &rt->types;
    if (head == t->union_type)
        return make_union(rt, params, count);
    if (head == t->tuple)
        return make_tuple(rt, params, count);
    if (head == t->vararg && (count == 1 || count == 2))
        return jlt_type_vararg(rt, need_type(rt, params[0], "Vararg"), count > 1 ? params[1] : 0);
    if (head == t->ntuple && count == 2)
        return make_tuple(rt, (const jlt_type *[]){jlt_type_vararg(rt, params[1], params[0])}, 1);
    if (head->kind != JLT_TYPE_DATA || head == t->ntuple)
        jlt_runtime_refuse(rt, NULL, "these parameters for %s", jlt_type_name(rt, head));

    const jlt_type **all = jlt_heap_copy(rt, head->params, head->count * sizeof(jlt_type *));
    size_t used = 0;
    for (size_t i = 0; i < head->count && used < count; i++) {
        if (all[i]->kind == JLT_TYPE_WILDCARD) {
            all[i] = params[used++];
            all[i] = check_parameter(rt, head->family, all, i);
        }
    }
    if (used < count && !used)
        jlt_runtime_raise(rt, NULL, "TypeError: in Type{...} expression, expected UnionAll, got %s",
                          jlt_type_name(rt, head));
    if (used < count)
        jlt_runtime_raise(rt, NULL, "too many parameters for type");
    return jlt_alias_expand(rt, jlt_type_apply(rt, head->family, all, head->count), NULL);
}

const jlt_type *jlt_type_substitute(jlt_runtime *rt, const jlt_type *type, jlt_type_vector vars,
                                    const jlt_type *const *with) {
    if (!type->has_vars)
        return type;
    if (type->kind == JLT_TYPE_VAR)
        return type->index < vars.count && vars.items[type->index] == type ? with[type->index]
                                                                           : type;
    const jlt_type **params = jlt_heap_alloc(rt, type->count * sizeof(jlt_type *));
    for (size_t i = 0; i < type->count; i++)
        params[i] = jlt_type_substitute(rt, type->params[i], vars, with);
    if (type->kind == JLT_TYPE_UNION)
        return make_union(rt, params, type->count);
    if (type->kind == JLT_TYPE_WILDCARD)
        return jlt_type_wildcard(rt, need_type(rt, params[0], "a bound"));
    if (type->kind == JLT_TYPE_VARARG)
        return jlt_type_vararg(rt, params[0], type->count > 1 ? params[1] : NULL);
    return type->family == rt->types.tuple->family
               ? make_tuple(rt, params, type->count)
               : jlt_type_apply(rt, type->family, params, type->count);
}

size_t jlt_type_occurrences(const jlt_type *type, const jlt_type *var) {
    size_t count = type == var;
    for (size_t i = 0; type->has_vars && i < type->count; i++)
        count += jlt_type_occurrences(type->params[i], var);
    return count;
}

/* ---- Types as values ----------------------------------------------------------------------- */

const jlt_type *jlt_type_from_value(jlt_runtime *rt, jlt_value value) {
    const jlt_type *denoted = jlt_type_denoted(rt, value.type);
    if (denoted)
        return denoted;
    if (jlt_type_has_pointers(rt, value.type))
        jlt_runtime_raise(rt, NULL, "TypeError: in Type, in parameter, expected Type, got a %s",
                          jlt_type_name(rt, value.type));
    jlt_runtime_check_stack(rt);
    JLT_LIST(const void *) words = {0};
    JLT_PUSH(rt, words, value.type);
    if (value.type->layout == JLT_LAYOUT_STRUCT) {
        for (size_t i = 0; i < jlt_type_shape(rt, value.type)->fields.count; i++)
            JLT_PUSH(rt, words, jlt_type_from_value(rt, jlt_value_field(rt, value, i)));
    } else if (jlt_type_is_copied(rt, value.type)) {
        JLT_PUSH(rt, words, ((void **)value.pointer)[0]);
        JLT_PUSH(rt, words, ((void **)value.pointer)[1]);
    } else {
        JLT_PUSH(rt, words, value.pointer);
    }
    jlt_type *type = (jlt_type *)intern(rt, JLT_TYPE_VALUE, NULL, words.items, words.count);
    if (!type->value.type) {
        type->value = value;
        type->is_hidden = value.type->is_hidden;
        type->weight += jlt_type_is_copied(rt, value.type)
                            ? type->serial
                            : (uint32_t)(value.bits < 0 ? ~value.bits : value.bits);
    }
    return type;
}

jlt_value jlt_type_to_value(jlt_runtime *rt, const jlt_type *parameter) {
    return parameter->kind == JLT_TYPE_VALUE
               ? parameter->value
               : (jlt_value){.type = jlt_type_singleton(rt, parameter)};
}

const jlt_type *jlt_type_singleton(jlt_runtime *rt, const jlt_type *type) {
    return jlt_type_apply(rt, rt->types.type->family, &type, 1);
}

const jlt_type *jlt_type_denoted(const jlt_runtime *rt, const jlt_type *type) {
    return type->family == rt->types.type->family ? type->params[0] : NULL;
}

const jlt_type *jlt_type_of_values(const jlt_runtime *rt, const jlt_type *type) {
    const jlt_type *denoted = jlt_type_is_concrete(type) ? jlt_type_denoted(rt, type) : NULL;
    if (!denoted)
        return type;
    for (size_t i = 0; i < denoted->count; i++)
        if (denoted->params[i]->kind == JLT_TYPE_WILDCARD)
            return rt->types.union_all;
    return denoted->kind == JLT_TYPE_UNION ? rt->types.union_type : rt->types.data_type;
}

bool jlt_type_is_leaf(const jlt_runtime *rt, const jlt_type *type) {
    const jlt_types *t = &rt->types;
    return jlt_type_is_concrete(type) || type == t->data_type || type == t->union_type ||
           type == t->union_all;
}

const jlt_type *jlt_type_super(jlt_runtime *rt, const jlt_type *type) {
    if (type->super || type == rt->types.any)
        return type->super;
    const jlt_family *family = type->family;
    if (!family->super) /* it is being declared, as in `struct A <: B{A}` */
        return rt->types.any;
    const jlt_type *super = jlt_type_of_values(rt, type);
    if (super == type)
        super = jlt_type_substitute(rt, family->super, family->vars, type->params);
    return ((jlt_type *)type)->super = super;
}

/* ---- The built-in types -------------------------------------------------------------------- */

static const jlt_type *declare(jlt_runtime *rt, jlt_family family) {
    JLT_PUSH(rt, rt->types.named, jlt_type_bare(rt, jlt_heap_copy(rt, &family, sizeof family)));
    return rt->types.named.items[rt->types.named.count - 1];
}
#define DECLARE(name_, super_, ...)                                                                \
    declare(rt, (jlt_family){.name = (name_), .super = (super_), __VA_ARGS__})

static void declare_numbers(jlt_runtime *rt) {
    jlt_types *t = &rt->types;
    const jlt_type *real = DECLARE("Real", DECLARE("Number", t->any));
    const jlt_type *integer = DECLARE("Integer", real), *inexact = DECLARE("AbstractFloat", real);
    t->boolean = DECLARE("Bool", integer, .layout = JLT_LAYOUT_INTEGER, .bytes = 1);
    t->float32 = DECLARE("Float32", inexact, .layout = JLT_LAYOUT_FLOAT, .bytes = 4);
    t->float64 = DECLARE("Float64", inexact, .layout = JLT_LAYOUT_FLOAT, .bytes = 8);
    for (int is_signed = 0; is_signed < 2; is_signed++) {
        const jlt_type *super = DECLARE(is_signed ? "Signed" : "Unsigned", integer);
        for (size_t bytes = 1; bytes <= 16; bytes *= 2) {
            const jlt_type *type =
                DECLARE(jlt_heap_format(rt, "%sInt%zu", is_signed ? "" : "U", 8 * bytes), super,
                        .layout = JLT_LAYOUT_INTEGER, .bytes = bytes, .is_signed = is_signed);
            if (bytes == 8)
                *(is_signed ? &t->int64 : &t->uint64) = type;
        }
    }
}

void jlt_types_init(jlt_runtime *rt) {
    jlt_types *t = &rt->types;
    t->any = DECLARE("Any", NULL);
    t->bottom = intern(rt, JLT_TYPE_UNION, NULL, NULL, 0);
    t->wildcard = jlt_type_wildcard(rt, t->any);
    t->vararg = jlt_type_vararg(rt, t->any, NULL);
    jlt_family *tuple =
        JLT_NEW(rt, jlt_family, .name = "Tuple", .super = t->any, .layout = JLT_LAYOUT_STRUCT);
    t->tuple = jlt_type_apply(rt, tuple, &t->vararg, 1);
    JLT_PUSH(rt, t->named, t->tuple);
    t->ntuple = DECLARE("NTuple", t->any);

    jlt_type_vector vars = {0};
    JLT_PUSH(rt, vars, jlt_type_var(rt, "T", 0, t->any));
    t->type = DECLARE("Type", t->any, .layout = JLT_LAYOUT_STRUCT, .vars = vars);
    t->data_type = DECLARE("DataType", t->type);
    t->union_type = DECLARE("Union", t->type);
    t->union_all = DECLARE("UnionAll", t->type);
    t->function = DECLARE("Function", t->any);
    t->nothing = DECLARE("Nothing", t->any, .layout = JLT_LAYOUT_STRUCT);
    t->string = DECLARE("String", DECLARE("AbstractString", t->any), .layout = JLT_LAYOUT_POINTER);
    declare_numbers(rt);

    JLT_PUSH(rt, vars, jlt_type_var(rt, "N", 1, t->any));
    jlt_family *super = DECLARE("AbstractArray", t->any, .vars = vars)->family;
    super = DECLARE("DenseArray", jlt_type_apply(rt, super, vars.items, 2), .vars = vars)->family;
    t->array = DECLARE("Array", jlt_type_apply(rt, super, vars.items, 2), .vars = vars,
                       .layout = JLT_LAYOUT_POINTER);
}
