/*
 * Julia orders methods by more than subtyping. Argument by argument, a type beats its supertypes
 * whatever their parameters, and a union beats what one of its members beats. A fixed number of
 * arguments beats a varying one, and a diagonal variable breaks a tie.
 */
#include "runtime/runtime.h"

static bool beats(jlt_runtime *rt, const jlt_type *a, const jlt_type *b, bool invariant);

static bool is_unknown(const jlt_type *type) {
    return type->kind == JLT_TYPE_VAR || type->kind == JLT_TYPE_WILDCARD;
}

static void find_vars(const jlt_type *type, const jlt_type **by_index) {
    if (type->kind == JLT_TYPE_VAR) {
        by_index[type->index] = type;
        find_vars(type->bound, by_index);
    }
    for (size_t i = 0; type->has_vars && i < type->count; i++)
        find_vars(type->params[i], by_index);
}

/* Is a <: b, for one argument by itself? */
static bool within(jlt_runtime *rt, const jlt_type *a, const jlt_type *b) {
    const jlt_type *vars[JLT_MAX_TYPE_VARS] = {0};
    find_vars(b, vars);
    return jlt_type_match(rt, is_unknown(a) ? a->bound : a, is_unknown(b) ? b->bound : b,
                          &(jlt_type_env){.vars = {vars, JLT_MAX_TYPE_VARS}});
}

static bool varies(const jlt_type *tuple) {
    return tuple->count && tuple->params[tuple->count - 1]->kind == JLT_TYPE_VARARG;
}

/* NULL past the end. */
static const jlt_type *element(const jlt_type *tuple, size_t index) {
    if (varies(tuple) && index + 1 >= tuple->count)
        return tuple->params[tuple->count - 1]->params[0];
    return index < tuple->count ? tuple->params[index] : NULL;
}

static bool tuple_beats(jlt_runtime *rt, const jlt_type *a, const jlt_type *b, bool invariant) {
    bool both_vary = varies(a) && varies(b), won = false, a_diagonal = false, b_diagonal = false;
    if (!a->count || !b->count)
        return b->count > 0;
    for (size_t i = 0; i < a->count || i < b->count; i++) {
        const jlt_type *x = element(a, i), *y = element(b, i);
        if (!x || !y) {
            if (!x || !(varies(a) || won))
                return !x;
            break;
        }
        if (beats(rt, y, x, invariant))
            return false;
        a_diagonal |= x->uses > 1;
        b_diagonal |= y->uses > 1;
        bool in_tails = both_vary && i + 1 >= a->count && i + 1 >= b->count;
        if (in_tails && (won || (a_diagonal && !b_diagonal)))
            return true;
        if (beats(rt, x, y, invariant))
            won = true;
        else if (!within(rt, x, y))
            return false;
    }
    if (!varies(a) && varies(b)) {
        const jlt_type *x = element(a, a->count - 1), *y = element(b, b->count);
        return a_diagonal || !b_diagonal || a->count != b->count || !is_unknown(x) ||
               !is_unknown(y) || beats(rt, x, y, invariant);
    }
    if (both_vary && a->count > b->count && (a_diagonal || !b_diagonal))
        return true;
    return won || (a_diagonal && !b_diagonal && varies(a) == varies(b));
}

static bool is_unsettled(const jlt_type *type) {
    return type->has_vars || type->kind == JLT_TYPE_WILDCARD;
}

/* Two types of one family: the one with more parameters settled or narrower wins. */
static bool parameters_beat(jlt_runtime *rt, const jlt_type *a, const jlt_type *b) {
    int score = 0, diagonal = 0;
    bool a_has_value = false, b_has_value = false;
    for (size_t i = 0; i < a->count; i++) {
        const jlt_type *x = a->params[i], *y = b->params[i];
        if (!is_unsettled(x) && !is_unsettled(y) && x != y)
            return false;
        score += beats(rt, x, y, true) - beats(rt, y, x, true);
        a_has_value |= x->kind == JLT_TYPE_VALUE && is_unknown(y);
        b_has_value |= y->kind == JLT_TYPE_VALUE && is_unknown(x);
        diagonal += (x->kind == JLT_TYPE_VAR && jlt_type_occurrences(a, x) > 1) -
                    (y->kind == JLT_TYPE_VAR && jlt_type_occurrences(b, y) > 1);
    }
    if (a_has_value != b_has_value)
        return a_has_value;
    return score >= 0 && diagonal >= 0 && score + diagonal > 0;
}

/* To Julia a union is a pair: its first member, and the union of the rest. */
static bool either_half(jlt_runtime *rt, const jlt_type *whole, const jlt_type *other,
                        bool invariant, bool loses) {
    if (whole->kind != JLT_TYPE_UNION || !whole->count)
        return false;
    const jlt_type **halves = jlt_type_members_in_order(rt, whole);
    halves[1] = jlt_type_instantiate(rt, rt->types.union_type, halves + 1, whole->count - 1);
    for (size_t i = 0; i < 2; i++)
        if (loses ? beats(rt, other, halves[i], invariant) : beats(rt, halves[i], other, invariant))
            return true;
    return false;
}

static bool union_beats(jlt_runtime *rt, const jlt_type *a, const jlt_type *b, bool invariant) {
    if (a->kind != JLT_TYPE_UNION)
        return either_half(rt, b, a, invariant, true) && !beats(rt, b, a, invariant);
    return !within(rt, b, a) && either_half(rt, a, b, invariant, false) &&
           !either_half(rt, b, a, invariant, false);
}

static bool beats(jlt_runtime *rt, const jlt_type *a, const jlt_type *b, bool invariant) {
    if (a == b)
        return false;
    if (is_unknown(a) && is_unknown(b))
        return beats(rt, a->bound, b->bound, false);
    if (is_unknown(b) && invariant && !a->has_vars)
        return a->kind == JLT_TYPE_VALUE || !beats(rt, b->bound, a, false);
    if (is_unknown(b))
        return beats(rt, a, b->bound, false) ||
               (invariant && b->uses < 2 && within(rt, a, b->bound));
    if (is_unknown(a) && !invariant && b == rt->types.any && a->uses > 1)
        return true;
    if (is_unknown(a))
        return (!invariant || b->has_vars) && beats(rt, a->bound, b, false);
    if (a->kind == JLT_TYPE_UNION || b->kind == JLT_TYPE_UNION)
        return union_beats(rt, a, b, invariant);
    if (a->kind != JLT_TYPE_DATA || b->kind != JLT_TYPE_DATA)
        return false;
    if (a->family == b->family)
        return (a->family == rt->types.tuple->family ? tuple_beats(rt, a, b, invariant)
                                                     : parameters_beat(rt, a, b));
    /* Type{T} beats DataType, although only some such types are one. */
    const jlt_type *super = jlt_type_super(rt, b);
    if (super == rt->types.type && jlt_type_denoted(rt, a))
        return !is_unknown(a->params[0]) || a->params[0]->bound != rt->types.any;
    if (jlt_type_super(rt, a) == rt->types.type && jlt_type_denoted(rt, b))
        return !beats(rt, b, a, invariant);
    while (a && a->family != b->family)
        a = jlt_type_super(rt, a);
    return a != NULL;
}

bool jlt_type_is_more_specific(jlt_runtime *rt, const jlt_type *a, const jlt_type *b) {
    return tuple_beats(rt, a, b, false);
}
