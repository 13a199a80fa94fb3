#include "runtime/value.h"

enum { MAX_CHOICES = 10, MAX_CASES = 1 << MAX_CHOICES };

static bool match(jlt_runtime *rt, const jlt_type *a, const jlt_type *b, jlt_type_env *env);
static bool match_exactly(jlt_runtime *rt, const jlt_type *a, const jlt_type *b, jlt_type_env *env);

struct jlt_type_choices {
    unsigned met;    /* in this attempt */
    unsigned passed; /* a bit for each, set if the earlier member has been tried */
};

/* ---- Variables ----------------------------------------------------------------------------- */

void jlt_type_note_uses(const jlt_runtime *rt, const jlt_type *type, bool inside) {
    if (type->kind == JLT_TYPE_VAR) {
        ((jlt_type *)type)->is_invariant |= inside;
        ((jlt_type *)type)->uses++;
        jlt_type_note_uses(rt, type->bound, false);
    }
    bool has_parameters = type->family && type->family != rt->types.tuple->family;
    for (size_t i = 0; type->has_vars && i < type->count; i++)
        jlt_type_note_uses(rt, type->params[i],
                           inside ||
                               (has_parameters && type->params[i]->kind != JLT_TYPE_WILDCARD));
}

static bool is_free(const jlt_type *type, const jlt_type_env *env) {
    return type->kind == JLT_TYPE_VAR && env && type->index < env->vars.count &&
           env->vars.items[type->index] == type;
}

static bool raise_least(jlt_runtime *rt, const jlt_type *a, const jlt_type *var,
                        jlt_type_env *env) {
    const jlt_type **least = &env->types[var->index];
    bool was_in_bound = env->in_bound;
    env->in_bound = true;
    bool fits = match(rt, a, var->bound, env);
    env->in_bound = was_in_bound;
    a = env->most[var->index] ? a : jlt_type_of_values(rt, a);
    *least = !fits ? *least : *least ? jlt_type_union(rt, *least, a) : a;
    return fits;
}

/* As a parameter, the variable lies between two types, which differ only for Union{T, Nothing}. */
static bool bind_between(jlt_runtime *rt, const jlt_type *least, const jlt_type *most,
                         const jlt_type *var, jlt_type_env *env) {
    const jlt_type **known = &env->most[var->index];
    if (most->kind == JLT_TYPE_WILDCARD || (var->is_member && most->kind == JLT_TYPE_UNION))
        return false;
    if (least != most)
        most = jlt_type_narrow(rt, most, var->bound->has_vars ? rt->types.any : var->bound, true);
    *known = *known && *known != most ? jlt_type_narrow(rt, *known, most, true) : most;
    return raise_least(rt, least, var, env) &&
           jlt_type_is_sub(rt, env->types[var->index], *known) &&
           jlt_type_is_sub(rt, env->types[var->index], most);
}

static bool bind(jlt_runtime *rt, const jlt_type *a, const jlt_type *var, jlt_type_env *env) {
    const jlt_type *most = env->most[var->index];
    if ((most && !jlt_type_is_sub(rt, a, most)) || !raise_least(rt, a, var, env))
        return false;
    if (var->is_invariant)
        return true;
    /* The diagonal rule: a variable that is the type of several elements is one concrete type. */
    env->elements[var->index] += !env->in_bound;
    a = env->types[var->index];
    return env->elements[var->index] < 2 || jlt_type_is_leaf(rt, a) || a->kind == JLT_TYPE_VAR;
}

const jlt_type *jlt_type_env_value(const jlt_runtime *rt, const jlt_type_env *env, size_t index) {
    const jlt_type *least = env->types[index], *most = env->most[index];
    /* A tuple's type does not say which type it holds, so Tuple{Type{T}} leaves T undefined. */
    if (!least || least->has_vars)
        return NULL;
    return (most ? least == most || least != rt->types.bottom : jlt_type_is_leaf(rt, least)) ? least
                                                                                             : NULL;
}

/* Each wildcard stands for some one type, about which only the bound is known. */
static const jlt_type *open_parameter(jlt_runtime *rt, const jlt_type *type, size_t index) {
    const jlt_type *given = type->params[index];
    if (given->kind != JLT_TYPE_WILDCARD)
        return given;
    return jlt_type_var(
        rt, "_", 0, (given == rt->types.wildcard ? type->family->vars.items[index] : given)->bound);
}

static const jlt_type *open_type(jlt_runtime *rt, const jlt_type *type) {
    if (type->kind != JLT_TYPE_DATA || jlt_type_is_concrete(type))
        return type;
    jlt_type_vector params = {0};
    while (params.count < type->count)
        JLT_PUSH(rt, params, open_parameter(rt, type, params.count));
    return jlt_type_apply(rt, type->family, params.items, params.count);
}

static bool has_vars_since(const jlt_type *type, size_t serial) {
    for (size_t i = 0; type->has_vars && i < type->count; i++)
        if (has_vars_since(type->params[i], serial))
            return true;
    return type->kind == JLT_TYPE_VAR && type->serial >= serial;
}

/* ---- Subtyping ----------------------------------------------------------------------------- */

const jlt_type *jlt_type_vararg_of(const jlt_type *tuple) {
    const jlt_type *last = tuple->count ? tuple->params[tuple->count - 1] : NULL;
    return last && last->kind == JLT_TYPE_VARARG ? last : NULL;
}

static bool has_part(const jlt_runtime *rt, const jlt_type *type, jlt_type_kind kind) {
    for (size_t i = 0; type->family == rt->types.tuple->family && i < type->count; i++)
        if (type->params[i]->kind == kind || has_part(rt, type->params[i], kind))
            return true;
    return false;
}

static void limit_cases(jlt_runtime *rt, size_t count) {
    if (count > MAX_CASES)
        jlt_runtime_refuse(rt, NULL, "comparing a tuple type of more than %d cases", MAX_CASES);
}

/* Each of the tuple types with each of `elements` at the index. */
static jlt_type_vector vary_element(jlt_runtime *rt, jlt_type_vector tuples, size_t index,
                                    jlt_type_vector elements) {
    limit_cases(rt, tuples.count * elements.count);
    jlt_type_vector varied = {0};
    for (size_t e = 0; e < elements.count; e++)
        for (size_t t = 0; t < tuples.count; t++) {
            const jlt_type *tuple = tuples.items[t];
            const jlt_type **params =
                jlt_heap_copy(rt, tuple->params, tuple->count * sizeof(jlt_type *));
            params[index] = elements.items[e];
            JLT_PUSH(rt, varied, jlt_type_tuple(rt, params, tuple->count));
        }
    return varied;
}

/* The types that together make up `type`, and neither are a union nor have one as an element. */
static jlt_type_vector cases_of(jlt_runtime *rt, const jlt_type *type) {
    jlt_type_vector cases = {0};
    if (type->kind == JLT_TYPE_UNION) {
        for (size_t i = 0; i < type->count; i++) {
            jlt_type_vector more = cases_of(rt, type->params[i]);
            limit_cases(rt, cases.count + more.count);
            for (size_t m = 0; m < more.count; m++)
                JLT_PUSH(rt, cases, more.items[m]);
        }
        return cases;
    }
    JLT_PUSH(rt, cases, type);
    if (has_part(rt, type, JLT_TYPE_UNION))
        for (size_t i = 0; i < type->count; i++)
            cases = vary_element(rt, cases, i, cases_of(rt, type->params[i]));
    return cases;
}

/* A tuple type may lie in a union case by case: Tuple{Union{A, B}} in Union{Tuple{A}, Tuple{B}}. */
static bool may_fit_by_cases(const jlt_runtime *rt, const jlt_type *a, const jlt_type *b) {
    size_t tuples = 0;
    bool splits = b->kind == JLT_TYPE_UNION && has_part(rt, a, JLT_TYPE_UNION);
    for (size_t i = 0; b->kind == JLT_TYPE_UNION && i < b->count; i++) {
        tuples += b->params[i]->family == rt->types.tuple->family;
        splits |= has_part(rt, b->params[i], JLT_TYPE_VARARG) && has_part(rt, a, JLT_TYPE_VARARG);
    }
    return splits && tuples > 1;
}

/* Equal types must be one pointer, and the lengths of a Vararg are too many to go through. */
static void refuse_cases(jlt_runtime *rt, const jlt_type *a, const jlt_type *b) {
    if (may_fit_by_cases(rt, a, b))
        jlt_runtime_refuse(rt, NULL, "comparing %s with %s", jlt_type_name(rt, a),
                           jlt_type_name(rt, b));
}

static void refuse_equal_by_cases(jlt_runtime *rt, const jlt_type *a, const jlt_type *b) {
    refuse_cases(rt, a, b);
    refuse_cases(rt, b, a);
    for (size_t i = 0;
         a != b && a->family && a->family == b->family && i < a->count && i < b->count; i++)
        refuse_equal_by_cases(rt, a->params[i], b->params[i]);
}

typedef bool matcher(jlt_runtime *, const jlt_type *, const jlt_type *, jlt_type_env *);

static bool match_tuples(jlt_runtime *rt, const jlt_type *a, const jlt_type *b, jlt_type_env *env,
                         matcher *match_element) {
    const jlt_type *a_rest = jlt_type_vararg_of(a), *b_rest = jlt_type_vararg_of(b);
    size_t a_fixed = a->count - (a_rest != NULL), b_fixed = b->count - (b_rest != NULL);
    if (b_rest ? a_fixed < b_fixed : a_rest || a_fixed != b_fixed)
        return false;
    /* A repeated element is tried twice, for the diagonal rule. */
    for (size_t i = 0; i < a_fixed + (a_rest ? 2 : 0); i++) {
        if (env)
            env->in_bound = false;
        if (!match_element(rt, i < a_fixed ? a->params[i] : a_rest->params[0],
                           i < b_fixed ? b->params[i] : b_rest->params[0], env))
            return false;
    }
    if (!b_rest || b_rest->count == 1)
        return match_element != match_exactly || !a_rest == !b_rest;
    const jlt_type *length =
        !a_rest ? jlt_type_from_value(rt, jlt_value_int(rt, (int64_t)(a_fixed - b_fixed)))
        : a_rest->count == 2 && a_fixed == b_fixed ? a_rest->params[1]
                                                   : jlt_type_var(rt, "N", 0, rt->types.any);
    return match_exactly(rt, length, b_rest->params[1], env);
}

/* Parameters are invariant: Vector{Int64} is not a Vector{Real}. */
static bool match_exactly(jlt_runtime *rt, const jlt_type *a, const jlt_type *b,
                          jlt_type_env *env) {
    if (is_free(b, env))
        return bind_between(rt, a, a, b, env);
    refuse_equal_by_cases(rt, a, b);
    if (!env || !b->has_vars || b->kind == JLT_TYPE_VAR)
        return a == b;
    if (b->kind == JLT_TYPE_UNION) { /* Union{Nothing, T}, whose last member takes the rest */
        const jlt_type *rest = a, *last = b->params[b->count - 1];
        for (size_t i = 0; i + 1 < b->count; i++) {
            if (!jlt_type_is_sub(rt, b->params[i], a))
                return false;
            rest = jlt_type_narrow(rt, rest, b->params[i], false);
        }
        return is_free(last, env) ? bind_between(rt, rest, a, last, env)
                                  : match_exactly(rt, rest, last, env);
    }
    if (a->kind != b->kind || a->family != b->family)
        return false;
    if (b->family == rt->types.tuple->family)
        return match_tuples(rt, a, b, env, match_exactly);
    for (size_t i = 0; i < b->count; i++)
        if (!match_exactly(rt, a->params[i], b->params[i], env))
            return false;
    return true;
}

/* In Vector{<:Box{T}} one T must serve every element, so it cannot be what a bare Box leaves open.
 */
static bool match_bound(jlt_runtime *rt, const jlt_type *a, const jlt_type *bound,
                        jlt_type_env *env) {
    if (!env)
        return jlt_type_is_sub(rt, a, bound);
    size_t first_new = rt->types.count;
    env->in_bound = true;
    if (!match(rt, a, bound, env))
        return false;
    for (size_t i = 0; i < env->vars.count; i++) {
        if (!env->types[i] || !has_vars_since(env->types[i], first_new))
            continue;
        if (env->most[i] || env->types[i]->kind != JLT_TYPE_VAR)
            return false;
        env->types[i] = env->types[i]->bound;
    }
    return true;
}

static bool match_parameter(jlt_runtime *rt, const jlt_type *a, const jlt_type *b, size_t index,
                            jlt_type_env *env) {
    const jlt_type *wanted = b->params[index];
    if (wanted == rt->types.wildcard)
        return true;
    const jlt_type *given = open_parameter(rt, a, index);
    return wanted->kind == JLT_TYPE_WILDCARD ? match_bound(rt, given, wanted->bound, env)
                                             : match_exactly(rt, given, wanted, env);
}

const jlt_type *jlt_type_ancestor(jlt_runtime *rt, const jlt_type *type, const jlt_family *family) {
    while (type && type->family != family)
        type = jlt_type_super(rt, type);
    return type;
}

/* Where several members fit, each binds the variables its own way: see jlt_type_match. */
static bool match_member(jlt_runtime *rt, const jlt_type *a, const jlt_type *b, jlt_type_env *env) {
    size_t first = 0;
    for (; first < b->count && !(env && b->params[first]->has_vars); first++)
        if (jlt_type_is_sub(rt, a, b->params[first]))
            return true;
    if (first == b->count)
        return false;
    jlt_type_env before = *env;
    bool found = false;
    for (size_t i = first; i < b->count; i++) {
        jlt_type_env trial = before;
        if (!match(rt, before.in_bound ? open_type(rt, a) : a, b->params[i], &trial))
            continue;
        if (found) {
            unsigned choice = before.choices->met++;
            if (choice >= MAX_CHOICES || !(before.choices->passed >> choice & 1))
                break;
        }
        *env = trial;
        found = true;
    }
    return found;
}

static bool match_each(jlt_runtime *rt, const jlt_type *const *types, size_t count,
                       const jlt_type *b, jlt_type_env *env) {
    for (size_t i = 0; i < count; i++)
        if (!match(rt, types[i], b, env))
            return false;
    return true;
}

static bool match(jlt_runtime *rt, const jlt_type *a, const jlt_type *b, jlt_type_env *env) {
    if (b == rt->types.any || (a == b && !(env && b->has_vars)))
        return true;
    if (is_free(b, env))
        return bind(rt, a, b, env);
    if (a->kind == JLT_TYPE_UNION)
        return match_each(rt, a->params, a->count, b, env);
    if (b->kind == JLT_TYPE_UNION && match_member(rt, a, b, env))
        return true;
    if (may_fit_by_cases(rt, a, b) && has_part(rt, a, JLT_TYPE_UNION)) {
        jlt_type_vector cases = cases_of(rt, a);
        return match_each(rt, cases.items, cases.count, b, env);
    }
    refuse_cases(rt, a, b);
    if (a->kind == JLT_TYPE_VAR)
        return match(rt, a->bound, b, env);
    if (a->kind != JLT_TYPE_DATA || b->kind != JLT_TYPE_DATA)
        return false;
    const jlt_type *super = jlt_type_ancestor(rt, a, b->family);
    if (super && b->family == rt->types.tuple->family)
        return match_tuples(rt, super, b, env, match);
    /* With B{T} <: A{Vector{T}}, a bare B is within A{Vector{T}} for some T, not A{Vector}. */
    if (super && super != a && b->count)
        super = jlt_type_ancestor(rt, open_type(rt, a), b->family);
    for (size_t i = 0; super && i < b->count; i++)
        if (!match_parameter(rt, super, b, i, env))
            return false;
    return super != NULL;
}

/* After a failure, this passes over the last member that was taken where another fitted too. */
bool jlt_type_match(jlt_runtime *rt, const jlt_type *a, const jlt_type *b, jlt_type_env *env) {
    struct jlt_type_choices choices = {0};
    env->choices = &choices;
    const jlt_type_env start = *env;
    bool fits = false;
    while (!(fits = match(rt, a, b, env))) {
        if (choices.met > MAX_CHOICES)
            jlt_runtime_refuse(rt, NULL, "comparing types in more than %d ways", MAX_CASES);
        while (choices.met && choices.passed >> (choices.met - 1) & 1)
            choices.met--;
        if (!choices.met)
            break;
        unsigned last = 1U << (choices.met - 1);
        choices = (struct jlt_type_choices){.passed = (choices.passed & (last - 1)) | last};
        *env = start;
    }
    env->choices = NULL;
    return fits;
}

bool jlt_type_is_sub(jlt_runtime *rt, const jlt_type *a, const jlt_type *b) {
    return a == b || match(rt, a, b, NULL);
}

bool jlt_type_fits(jlt_runtime *rt, const jlt_type *a, const jlt_type *b, jlt_type_vector vars) {
    jlt_type_vector cases = cases_of(rt, a);
    for (size_t i = 0; i < cases.count; i++)
        if (!jlt_type_match(rt, cases.items[i], b, &(jlt_type_env){.vars = vars}))
            return false;
    return true;
}
