/* Types as Julia prints them in a script. */
#include "runtime/value.h"

typedef const char *namer(jlt_runtime *rt, const jlt_type *type);

static const char *list(jlt_runtime *rt, const jlt_type *const *types, size_t count,
                        const char *prefix, namer *name_of) {
    jlt_text text = {0};
    for (size_t i = 0; i < count; i++)
        jlt_text_format(rt, &text, "%s%s%s", i ? ", " : "", prefix, name_of(rt, types[i]));
    return jlt_text_end(&text);
}

const char *jlt_type_list(jlt_runtime *rt, const jlt_type *const *types, size_t count,
                          const char *prefix) {
    return list(rt, types, count, prefix, jlt_type_name);
}

/* Julia's order of a union's members: singletons, plain bits, other types, those with `where`. */
static int rank(jlt_runtime *rt, const jlt_type *type) {
    if (type->kind != JLT_TYPE_DATA ||
        jlt_type_of_values(rt, jlt_type_singleton(rt, type)) == rt->types.union_all)
        return 3;
    if (jlt_type_denoted(rt, type) || jlt_type_has_pointers(rt, type))
        return 2;
    return !jlt_type_is_empty(rt, type);
}

/* Within a rank, by module and then by name. Of Base's types, only ranges are not in Core. */
static int compare_members(const void *left, const void *right, void *rt) {
    const jlt_type *a = *(const jlt_type *const *)left, *b = *(const jlt_type *const *)right;
    int order = rank(rt, a) - rank(rt, b);
    if (!order && a->family && b->family)
        order = a->family->is_users - b->family->is_users;
    if (!order && a->family && b->family)
        order = !strstr(a->family->name, "Range") - !strstr(b->family->name, "Range");
    if (!order && a->family && b->family)
        order = strcmp(a->family->name, b->family->name);
    return order ? order : strcmp(jlt_type_name(rt, a), jlt_type_name(rt, b));
}

const jlt_type **jlt_type_members_in_order(jlt_runtime *rt, const jlt_type *type) {
    const jlt_type **members = jlt_heap_copy(rt, type->params, type->count * sizeof(jlt_type *));
    qsort_r(members, type->count, sizeof(jlt_type *), compare_members, rt);
    return members;
}

/* 1 for what prints as Vector or AbstractVector, 2 for the matrices, and else 0. */
static int short_rank(const jlt_runtime *rt, const jlt_type *type) {
    const jlt_family *family = type->family;
    if (!family || family->is_users || family->alias || !strstr(family->name, "Array") ||
        type->count != 2)
        return 0;
    jlt_value rank = type->params[1]->value;
    return rank.type == rt->types.int64 && (rank.bits == 1 || rank.bits == 2) ? (int)rank.bits : 0;
}

/* Vector and Matrix are aliases to Julia, and it prints last the member that alone has one. */
static const char *name_union(jlt_runtime *rt, const jlt_type *type, namer *name_of) {
    const jlt_type **members = jlt_type_members_in_order(rt, type);
    size_t found = 0, ranges = 0, at = 0;
    bool are_alike = true;
    for (size_t i = 0; i < type->count; i++) {
        const jlt_family *family = members[i]->family;
        ranges += family && !family->is_users && strstr(family->name, "Range");
        if (!short_rank(rt, members[i]))
            continue;
        are_alike &= jlt_type_is_concrete(members[i]) &&
                     (!found || short_rank(rt, members[i]) == short_rank(rt, members[at]));
        found++;
        at = i;
    }
    if (!are_alike && found + ranges > 1 && name_of == jlt_type_printed)
        jlt_runtime_refuse(rt, NULL, "printing %s, which Julia names by several aliases",
                           jlt_type_name(rt, type));
    for (; found == 1 && at + 1 < type->count; at++) {
        const jlt_type *array = members[at];
        members[at] = members[at + 1];
        members[at + 1] = array;
    }
    return jlt_heap_format(rt, "Union{%s}", list(rt, members, type->count, "", name_of));
}

static const char *name_tuple(jlt_runtime *rt, const jlt_type *type, namer *name_of) {
    size_t same = 0;
    while (same < type->count && type->params[same] == type->params[0])
        same++;
    if (same > 3 && same == type->count)
        return jlt_heap_format(rt, "NTuple{%zu, %s}", same, name_of(rt, type->params[0]));
    return type == rt->types.tuple
               ? "Tuple"
               : jlt_heap_format(rt, "Tuple{%s}", list(rt, type->params, type->count, "", name_of));
}

static const char *name_data(jlt_runtime *rt, const jlt_type *type, namer *name_of) {
    const jlt_family *family = type->family;
    const char *name = family->name;
    size_t count = type->count;
    if (short_rank(rt, type)) {
        name = jlt_heap_format(rt, "%.*s%s", (int)(strstr(name, "Array") - name), name,
                               short_rank(rt, type) == 1 ? "Vector" : "Matrix");
        count = 1;
    }
    while (count && type->params[count - 1] == rt->types.wildcard)
        count--;
    for (size_t i = count; count && name_of == jlt_type_printed && i < type->count; i++)
        if (family->vars.items[i]->bound->has_vars)
            jlt_runtime_refuse(rt, NULL, "printing %s, which Julia writes with `where`",
                               jlt_type_name(rt, type));
    jlt_text text = {0};
    jlt_type_vector open = {0};
    jlt_text_format(rt, &text, "%s", name);
    for (size_t i = 0; i < count; i++) {
        const jlt_type *param = type->params[i];
        if (param == rt->types.wildcard)
            JLT_PUSH(rt, open, param = family->vars.items[i]);
        jlt_text_format(rt, &text, "%s%s%s", i ? ", " : "{", name_of(rt, param),
                        i + 1 < count ? "" : "}");
    }
    for (size_t i = 0; i < open.count; i++) {
        const jlt_type *var = open.items[i];
        bool bounded = var->bound != rt->types.any;
        jlt_text_format(rt, &text, "%s%s%s%s%s",
                        i                ? ", "
                        : open.count > 1 ? " where {"
                                         : " where ",
                        var->name, bounded ? "<:" : "", bounded ? name_of(rt, var->bound) : "",
                        i && i + 1 == open.count ? "}" : "");
    }
    return jlt_text_end(&text);
}

static const char *make_name(jlt_runtime *rt, const jlt_type *type, namer *name_of) {
    jlt_text text = {0};
    if (type->family)
        return type->family == rt->types.tuple->family ? name_tuple(rt, type, name_of)
                                                       : name_data(rt, type, name_of);
    switch (type->kind) {
    case JLT_TYPE_UNION:
        return name_union(rt, type, name_of);
    case JLT_TYPE_WILDCARD:
        return jlt_heap_format(rt, "<:%s", name_of(rt, type->bound));
    case JLT_TYPE_VARARG:
        return jlt_heap_format(rt, "Vararg{%s}", list(rt, type->params, type->count, "", name_of));
    default:
        if (type->is_hidden)
            return jlt_heap_format(rt, "%s()", name_of(rt, type->value.type));
        jlt_value_show(rt, &text, type->value);
        return jlt_text_end(&text);
    }
}

const char *jlt_type_name(jlt_runtime *rt, const jlt_type *type) {
    if (!type->name)
        ((jlt_type *)type)->name = make_name(rt, type, jlt_type_name);
    return type->name;
}

/* Variables without a bound at the end of a type's parameters are not printed. */
void jlt_type_note_where(jlt_runtime *rt, const jlt_type *type) {
    const char *name = jlt_type_name(rt, type);
    if (strstr(name, "<:") || strstr(name, " where "))
        ((jlt_type *)type)->has_named_vars = true;
}

const char *jlt_type_printed(jlt_runtime *rt, const jlt_type *type) {
    if (type->kind == JLT_TYPE_VAR || (!type->count && !rt->types.aliases.count))
        return jlt_type_name(rt, type);
    bool is_type = type->kind == JLT_TYPE_DATA || type->kind == JLT_TYPE_UNION;
    const jlt_type *alias = is_type ? jlt_alias_find(rt, type) : NULL;
    if (!alias && type->has_named_vars)
        jlt_runtime_refuse(rt, NULL, "printing %s, which the program writes with `where`",
                           jlt_type_name(rt, type));
    if (!alias)
        return make_name(rt, type, jlt_type_printed);
    const char *name = name_data(rt, alias, jlt_type_printed);
    const jlt_type *rest = jlt_type_narrow(rt, type, jlt_alias_expand(rt, alias, NULL), false);
    if (rest == rt->types.bottom)
        return name;
    const char *others =
        rest->kind == JLT_TYPE_UNION
            ? list(rt, jlt_type_members_in_order(rt, rest), rest->count, "", jlt_type_printed)
            : jlt_type_printed(rt, rest);
    return jlt_heap_format(rt, "Union{%s, %s}", others, name);
}
