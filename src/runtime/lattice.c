/* Narrowing a type by a test, and joining two. */
#include "runtime/value.h"

const jlt_type *jlt_type_narrow(jlt_runtime *rt, const jlt_type *type, const jlt_type *test,
                                bool passes) {
    const jlt_type *kept = rt->types.bottom;
    if (type->kind == JLT_TYPE_UNION) {
        for (size_t i = 0; i < type->count; i++)
            kept = jlt_type_union(rt, kept, jlt_type_narrow(rt, type->params[i], test, passes));
        return kept;
    }
    if (jlt_type_is_sub(rt, type, test))
        return passes ? type : kept;
    if (!passes)
        return type;
    bool are_unrelated = type->family && test->family &&
                         !jlt_type_ancestor(rt, type, test->family) &&
                         !jlt_type_ancestor(rt, test, type->family);
    if (jlt_type_is_concrete(type) || are_unrelated)
        return kept;
    return jlt_type_is_sub(rt, test, type) ? test : jlt_type_is_concrete(test) ? kept : type;
}

static const jlt_type *join(jlt_runtime *rt, const jlt_type *a, const jlt_type *b);

static const jlt_type *join_tuples(jlt_runtime *rt, const jlt_type *a, const jlt_type *b) {
    jlt_type_vector params = {0};
    size_t a_fixed = a->count - (jlt_type_vararg_of(a) != NULL),
           b_fixed = b->count - (jlt_type_vararg_of(b) != NULL);
    while (params.count < a_fixed && params.count < b_fixed)
        JLT_PUSH(rt, params, join(rt, a->params[params.count], b->params[params.count]));
    const jlt_type *rest = rt->types.bottom;
    for (int side = 0; side < 2; side++, a = b)
        for (size_t i = params.count; i < a->count; i++)
            rest = join(rt, rest,
                        a->params[i]->kind == JLT_TYPE_VARARG ? a->params[i]->params[0]
                                                              : a->params[i]);
    if (rest != rt->types.bottom)
        JLT_PUSH(rt, params, jlt_type_vararg(rt, rest, NULL));
    return jlt_type_tuple(rt, params.items, params.count);
}

static const jlt_type *join(jlt_runtime *rt, const jlt_type *a, const jlt_type *b) {
    if (jlt_type_is_sub(rt, a, b))
        return b;
    if (jlt_type_is_sub(rt, b, a))
        return a;
    if (a->kind == JLT_TYPE_UNION) {
        for (size_t i = 0; i < a->count; i++)
            b = join(rt, a->params[i], b);
        return b;
    }
    if (b->kind == JLT_TYPE_UNION)
        return join(rt, b, a);
    const jlt_type *other = jlt_type_ancestor(rt, b, a->family);
    if (!other)
        return join(rt, jlt_type_super(rt, a), b);
    if (a->family == rt->types.tuple->family)
        return join_tuples(rt, a, other);
    jlt_type_vector params = {0};
    for (size_t i = 0; i < a->count; i++)
        JLT_PUSH(rt, params, a->params[i] == other->params[i] ? a->params[i] : rt->types.wildcard);
    return jlt_type_apply(rt, a->family, params.items, params.count);
}

const jlt_type *jlt_type_join(jlt_runtime *rt, const jlt_type *a, const jlt_type *b) {
    const jlt_type *nothing = rt->types.nothing;
    const jlt_type *common =
        join(rt, jlt_type_narrow(rt, a, nothing, false), jlt_type_narrow(rt, b, nothing, false));
    return jlt_type_union(rt, common, jlt_type_union(rt, a, b));
}
