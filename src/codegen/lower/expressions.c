#include "codegen/lower/lowerer.h"

static bool is_named(const jlt_node *node, const char *name) {
    return (node->kind == JLT_NODE_NAME || node->kind == JLT_NODE_BASE) &&
           strcmp(node->name, name) == 0;
}

static bool has_splat(const jlt_node *node) {
    for (size_t i = 0; i < node->children.count; i++)
        if (jlt_node_child(node, i)->kind == JLT_NODE_SPLAT)
            return true;
    return false;
}

/* ---- Calls --------------------------------------------------------------------------------- */

/* Moves the plain arguments that have gathered into a group for __apply. */
static void close_group(lowerer *l, jlt_instr_list *groups, jlt_instr_list *plain) {
    if (plain->count > 2)
        JLT_PUSH(l->rt, *groups, lower_call(l, plain->items, plain->count));
    *plain = (jlt_instr_list){0};
    JLT_PUSH(l->rt, *plain, lower_base(l, "__closure"));
    JLT_PUSH(l->rt, *plain, lower_type_value(l, jlt_type_bare(l->rt, l->c->arguments)));
}

/* Calls `callee` with `first` if that is given, then the node's children from `from` on. */
static jlt_instr *call_children(lowerer *l, jlt_instr *callee, jlt_instr *first,
                                const jlt_node *node, size_t from) {
    jlt_instr_list plain = {0}, groups = {0};
    if (has_splat(node)) {
        JLT_PUSH(l->rt, groups, lower_base(l, "__apply"));
        JLT_PUSH(l->rt, groups, callee);
        close_group(l, &groups, &plain);
    } else {
        JLT_PUSH(l->rt, plain, callee);
    }
    if (first)
        JLT_PUSH(l->rt, plain, first);
    for (size_t i = from; i < node->children.count; i++) {
        const jlt_node *child = jlt_node_child(node, i);
        if (child->kind != JLT_NODE_SPLAT) {
            JLT_PUSH(l->rt, plain, lower(l, child, true));
            continue;
        }
        close_group(l, &groups, &plain);
        JLT_PUSH(l->rt, groups, LOWER_CALL(l, "__spread", lower_child(l, child, 0)));
    }
    if (!groups.count)
        return lower_call(l, plain.items, plain.count);
    close_group(l, &groups, &plain);
    return lower_call(l, groups.items, groups.count);
}

/* Julia lowers x^2 and x^-1 differently from x^n, and the results differ. */
static jlt_instr *operate(lowerer *l, const jlt_node *op, jlt_instr *left, const jlt_node *right) {
    if (is_named(op, "^") && right->kind == JLT_NODE_LITERAL &&
        right->value.type == l->rt->types.int64) {
        int64_t n = right->value.bits;
        if (n == 2 || n == 3)
            return LOWER_CALL(l, n == 2 ? "__square" : "__cube", left);
        if (n < 0)
            return LOWER_CALL(l, "__negative_power", left, lower_int(l, n));
    }
    jlt_instr *value = lower(l, right, true);
    if (is_named(op, "!=="))
        return LOWER_CALL(l, "!", LOWER_CALL(l, "===", left, value));
    return LOWER_CALL(l, op->name, left, value);
}

/* a + b + c evaluates every operand, and then adds from the left. */
static jlt_instr *lower_chain(lowerer *l, const jlt_node *node) {
    jlt_instr_list operands = {0};
    jlt_instr *value = lower_child(l, node, 1);
    for (size_t i = 2; i < node->children.count; i++)
        JLT_PUSH(l->rt, operands, lower_child(l, node, i));
    for (size_t i = 0; i < operands.count; i++)
        value = LOWER_CALL(l, jlt_node_child(node, 0)->name, value, operands.items[i]);
    return value;
}

/* new(fields) or new{T}(fields) */
static jlt_instr *lower_new(lowerer *l, const jlt_node *node) {
    const jlt_node *callee = jlt_node_child(node, 0);
    const jlt_type *made = l->method->constructs;
    size_t given = callee->kind == JLT_NODE_CURLY ? callee->children.count - 1 : 0;
    /* In Point{T}(x), a plain `new` makes a Point{T}. */
    const jlt_type *called = l->signature ? jlt_type_denoted(l->rt, l->signature->params[0]) : NULL;
    if (!given && called && called->family == made->family &&
        (called->has_vars || jlt_type_is_concrete(called)))
        made = called;
    else if (given != made->count)
        jlt_runtime_raise(l->rt, l->place, "syntax: `new` needs %zu type parameters", made->count);
    jlt_instr *type = lower_type_value(l, made);
    if (given)
        type = call_children(l, lower_base(l, "__apply_type"), type, callee, 1);
    return call_children(l, lower_base(l, "__construct"), type, node, 1);
}

static jlt_instr *lower_call_node(lowerer *l, const jlt_node *node) {
    const jlt_node *callee = jlt_node_child(node, 0);
    size_t count = has_splat(node) ? 0 : node->children.count;
    /* Three or four factors stay one call, because Julia regroups them if they are matrices. */
    if ((is_named(callee, "+") && count > 3) || (is_named(callee, "*") && count > 5))
        return lower_chain(l, node);
    if ((is_named(callee, "^") || is_named(callee, "!==")) && count == 3)
        return operate(l, callee, lower_child(l, node, 1), jlt_node_child(node, 2));
    if (l->method->constructs &&
        is_named(callee->kind == JLT_NODE_CURLY ? jlt_node_child(callee, 0) : callee, "new"))
        return lower_new(l, node);
    if (is_named(callee, "__static_type") && l->method->module == &l->c->base) {
        l->unexecuted = true;
        jlt_instr *value = lower_child(l, node, 1);
        l->unexecuted = false;
        return LOWER_CALL(l, callee->name, value);
    }
    jlt_instr *function = lower_child(l, node, 0);
    if (count == 3 && (lower_is_base(l, function, "isa") || lower_is_base(l, function, "<:")))
        return lower_type_test(l, function, node);
    return call_children(l, function, NULL, node, 1);
}

static jlt_instr *lower_curly(lowerer *l, const jlt_node *node) {
    bool outer = l->must_fold, has_bound = false;
    for (size_t i = 1; i < node->children.count; i++)
        has_bound |= jlt_node_child(node, i)->kind == JLT_NODE_BOUND;
    l->must_fold |= has_bound;
    l->keeps_alias = jlt_node_child(node, 0);
    jlt_instr *type = call_children(l, lower_base(l, "__apply_type"), NULL, node, 0);
    l->must_fold = outer;
    if (has_bound && type->op != JLT_OP_CONSTANT)
        jlt_runtime_refuse(l->rt, l->place, "<: among parameters that are not constants");
    return type;
}

static const jlt_type *lower_c_type(lowerer *l, const jlt_node *node, bool is_result) {
    const jlt_type *type = lower_type(l, node);
    if (!is_result && type == jlt_type_denoted(l->rt, jlt_global_base(l->c, "Cstring", 0).type))
        return l->rt->types.string;
    bool is_number = type->family && type->family->bytes && type->family->bytes <= 8;
    if (!is_number && !(is_result && type == l->rt->types.nothing))
        jlt_runtime_refuse(l->rt, &node->place, "%s in a ccall", jlt_type_name(l->rt, type));
    return type;
}

static jlt_instr *lower_ccall(lowerer *l, const jlt_node *node) {
    const jlt_node *types = jlt_node_child(node, 1);
    void *address = jlt_native_find(node->name, node->library, l->method->module == &l->c->base);
    jlt_instr_list args = {0};
    JLT_PUSH(l->rt, args, lower_base(l, "__ccall"));
    JLT_PUSH(l->rt, args, lower_type_value(l, lower_c_type(l, jlt_node_child(node, 0), true)));
    JLT_PUSH(l->rt, args, lower_int(l, (intptr_t)address));
    JLT_PUSH(l->rt, args, lower_text(l, node->name));
    for (size_t i = 2; i < node->children.count; i++)
        JLT_PUSH(l->rt, args, lower_child(l, node, i));
    for (size_t i = 0; i < types->children.count; i++)
        args.items[i + 4] =
            lower_convert(l, lower_type_value(l, lower_c_type(l, jlt_node_child(types, i), false)),
                          args.items[i + 4]);
    if (!address)
        return LOWER_CALL(l, "__raise", lower_text(l, "could not load symbol \""), args.items[3],
                          lower_text(l, "\" from "),
                          lower_text(l, node->library ? node->library : "libc or libm"));
    return lower_call(l, args.items, args.count);
}

/* ---- Indexes and fields -------------------------------------------------------------------- */

typedef struct index_context {
    jlt_instr *collection;
    size_t dimension; /* 0 where there is one index */
} index_context;

static jlt_instr *lower_end(lowerer *l, const jlt_node *node) {
    if (!l->index)
        jlt_runtime_refuse(l->rt, l->place, "`%s` in this position", node->name);
    const char *name = *node->name == 'e' ? "lastindex" : "firstindex";
    return l->index->dimension ? LOWER_CALL(l, name, l->index->collection,
                                            lower_int(l, (int64_t)l->index->dimension))
                               : LOWER_CALL(l, name, l->index->collection);
}

/*
 * A call of getindex, or with `value`, of setindex!: the function and its arguments. Those
 * in `earlier` are used again, apart from plain names, which Julia reads again.
 */
static jlt_instr_list index_arguments(lowerer *l, const jlt_node *node, jlt_instr *value,
                                      const jlt_instr_list *earlier) {
    jlt_instr_list args = {0};
    const index_context *outer = l->index;
    index_context context = {0};
    bool spreads = has_splat(node); /* then the indexes travel as one tuple */
    JLT_PUSH(l->rt, args, lower_base(l, spreads ? "__index_by" : value ? "setindex!" : "getindex"));
    for (size_t i = 0; i < (spreads ? 2 : node->children.count); i++) {
        bool is_tuple = spreads && i;
        bool again = earlier && (is_tuple || jlt_node_child(node, i)->kind != JLT_NODE_NAME);
        context.dimension = node->children.count > 2 ? i : 0;
        JLT_PUSH(l->rt, args,
                 again      ? earlier->items[i + 1]
                 : is_tuple ? call_children(l, lower_base(l, "tuple"), NULL, node, 1)
                            : lower_child(l, node, i));
        if (i == 0 && value)
            JLT_PUSH(l->rt, args, value);
        context.collection = args.items[1];
        l->index = spreads ? NULL : &context;
    }
    l->index = outer;
    return args;
}

static jlt_instr *get_index(lowerer *l, const jlt_node *node) {
    jlt_instr_list args = index_arguments(l, node, NULL, NULL);
    if (has_splat(node))
        return lower_call(l, args.items, args.count);
    if (lower_constant_type(l, args.items[1])) {
        args.items[0] = lower_base(l, "__vector");
    } else if (args.count == 3 && args.items[2]->op == JLT_OP_CONSTANT &&
               args.items[2]->value.type == l->rt->types.int64 && !lower_is_global_scope(l)) {
        /* In a type, the position tells inference which field of a tuple is meant. */
        args.items[0] = lower_base(l, "__nth");
        args.items[2] = lower_type_value(l, jlt_type_from_value(l->rt, args.items[2]->value));
    }
    return lower_call(l, args.items, args.count);
}

void lower_set_index(lowerer *l, const jlt_node *target, jlt_instr *value) {
    jlt_instr_list args = index_arguments(l, target, value, NULL);
    lower_call(l, args.items, args.count);
}

void lower_set_field(lowerer *l, const jlt_node *target, jlt_instr *object, jlt_instr *value) {
    jlt_instr *name = lower_text(l, target->name);
    jlt_instr *type = LOWER_CALL(l, "__settable_type", LOWER_CALL(l, "typeof", object), name);
    LOWER_CALL(l, "__set_field", object, name, lower_convert(l, type, value));
}

/* ---- Assignments --------------------------------------------------------------------------- */

static jlt_instr *lower_update(lowerer *l, const jlt_node *node) {
    const jlt_node *target = jlt_node_child(node, 0);
    jlt_instr_list args = {0};
    jlt_instr *object = NULL, *old;
    l->place = &target->place;
    if (target->kind == JLT_NODE_INDEX) {
        args = index_arguments(l, target, NULL, NULL);
        old = lower_call(l, args.items, args.count);
    } else if (target->kind == JLT_NODE_FIELD) {
        object = lower_child(l, target, 0);
        old = LOWER_CALL(l, "__get_field", object, lower_text(l, target->name));
    } else if (target->kind == JLT_NODE_NAME) {
        old = lower(l, target, true);
    } else {
        jlt_runtime_refuse(l->rt, l->place, "updating anything but a name, a field or an element");
    }
    l->place = &node->place;
    jlt_instr *value = operate(l, jlt_node_child(node, 2), old, jlt_node_child(node, 1));
    if (args.count) {
        args = index_arguments(l, target, value, &args);
        lower_call(l, args.items, args.count);
    } else if (object) {
        lower_set_field(l, target, object, value);
    } else {
        lower_assign(l, target, value);
    }
    return value;
}

/* Does the word occur at all, as a variable of any scope or as a field? */
static bool spells(const jlt_node *node, const char *name) {
    for (size_t i = 0; i < node->children.count; i++)
        if (spells(jlt_node_child(node, i), name))
            return true;
    return (node->kind == JLT_NODE_NAME || node->kind == JLT_NODE_FIELD) &&
           strcmp(node->name, name) == 0;
}

/*
 * Julia assigns a name or a literal to a name at once, unless the text suggests a swap. So
 * `v[i], i = 5, 2` stores at the new i. To that rule, `true` and `false` are not literals.
 */
static bool is_assigned_at_once(const lowerer *l, const jlt_node *targets, const jlt_node *sources,
                                size_t index) {
    const jlt_node *target = jlt_node_child(targets, index),
                   *source = jlt_node_child(sources, index);
    bool at_once = target->kind == JLT_NODE_NAME &&
                   (source->kind == JLT_NODE_LITERAL
                        ? source->value.type != l->rt->types.boolean
                        : source->kind == JLT_NODE_NAME && !spells(targets, source->name));
    for (size_t i = index + 1; at_once && i < sources->children.count; i++)
        at_once = !spells(jlt_node_child(sources, i), target->name);
    return at_once;
}

/* a, b = c, d */
static jlt_instr *lower_parallel_assignment(lowerer *l, const jlt_node *targets,
                                            const jlt_node *sources, bool used) {
    jlt_instr_list values = {0};
    JLT_LIST(size_t) later = {0};
    JLT_PUSH(l->rt, values, lower_base(l, "tuple"));
    for (size_t i = 0; i < sources->children.count; i++) {
        JLT_PUSH(l->rt, values, lower_child(l, sources, i));
        if (is_assigned_at_once(l, targets, sources, i))
            lower_assign(l, jlt_node_child(targets, i), values.items[i + 1]);
        else
            JLT_PUSH(l->rt, later, i);
    }
    for (size_t i = 0; i < later.count; i++)
        lower_assign(l, jlt_node_child(targets, later.items[i]), values.items[later.items[i] + 1]);
    return used ? lower_call(l, values.items, values.count) : NULL;
}

static jlt_instr *lower_assignment(lowerer *l, const jlt_node *node, bool used) {
    const jlt_node *target = jlt_node_child(node, 0), *source = jlt_node_child(node, 1);
    if (target->kind == JLT_NODE_TUPLE && source->kind == JLT_NODE_TUPLE && !has_splat(source) &&
        !has_splat(target) && target->children.count == source->children.count)
        return lower_parallel_assignment(l, target, source, used);
    /* Julia pairs these up as it lowers them, which can change the type of the rest. */
    if (source->kind == JLT_NODE_TUPLE && has_splat(source) && has_splat(target))
        jlt_runtime_refuse(l->rt, l->place, "dots on both sides of an assignment");
    jlt_instr *object = target->kind == JLT_NODE_FIELD ? lower_child(l, target, 0) : NULL;
    /* From here on the name is the program's own, even in the value. */
    if (target->kind == JLT_NODE_NAME && !jlt_scope_find(&l->scope, target->name))
        jlt_global_own(l->c, l->method->module, target->name, l->place);
    jlt_instr *value = lower(l, source, true);
    if (object)
        lower_set_field(l, target, object, value);
    else
        lower_assign(l, target, value);
    return value;
}

static jlt_instr *lower_declaration(lowerer *l, const jlt_node *node) {
    const jlt_node *declared = jlt_node_child(node, 0);
    if (lower_is_global_scope(l) && (node->kind == JLT_NODE_LOCAL || node != l->method->body))
        jlt_runtime_refuse(l->rt, l->place,
                           "`global` or `local` in a top-level block that is not a loop");
    bool assigns = declared->kind == JLT_NODE_ASSIGN || declared->kind == JLT_NODE_UPDATE;
    return assigns ? lower(l, declared, true) : lower_nothing(l);
}

/* ---- Any node ------------------------------------------------------------------------------ */

static jlt_instr *lower_name(lowerer *l, const jlt_node *node) {
    jlt_instr *instr = lower_read(l, node->name);
    if (l->must_fold && instr->op == JLT_OP_GET_GLOBAL && !instr->global->declared) {
        l->rt->place = &node->place;
        jlt_global_undefined(l->c, instr->global);
    }
    return instr;
}

static jlt_instr *lower_node(lowerer *l, const jlt_node *node, bool used) {
    switch (node->kind) {
    case JLT_NODE_LITERAL:
        return lower_constant(l, node->value);
    case JLT_NODE_NAME:
        return lower_name(l, node);
    case JLT_NODE_BASE:
        return lower_base(l, node->name);
    case JLT_NODE_END:
        return lower_end(l, node);
    case JLT_NODE_CALL:
        return lower_call_node(l, node);
    case JLT_NODE_CCALL:
        return lower_ccall(l, node);
    case JLT_NODE_INDEX:
        return get_index(l, node);
    case JLT_NODE_FIELD: {
        jlt_instr *object = lower_child(l, node, 0);
        return LOWER_CALL(l, "__get_field", object, lower_text(l, node->name));
    }
    case JLT_NODE_CURLY:
        return lower_curly(l, node);
    case JLT_NODE_BOUND:
        return lower_type_value(l,
                                jlt_type_wildcard(l->rt, lower_type(l, jlt_node_child(node, 0))));
    case JLT_NODE_WHERE:
        return lower_type_value(l, lower_where(l, node));
    case JLT_NODE_VECTOR:
        return call_children(l, lower_base(l, "__vector"), lower_nothing(l), node, 0);
    case JLT_NODE_TUPLE:
        return call_children(l, lower_base(l, "tuple"), NULL, node, 0);
    case JLT_NODE_ASSIGN:
        return lower_assignment(l, node, used);
    case JLT_NODE_UPDATE:
        return lower_update(l, node);
    case JLT_NODE_GLOBAL:
    case JLT_NODE_LOCAL:
        return lower_declaration(l, node);
    case JLT_NODE_FUNCTION:
    case JLT_NODE_LAMBDA:
        return lower_closure(l, node);
    case JLT_NODE_DECLARE: {
        if (node->children.count < 2)
            jlt_runtime_raise(l->rt, l->place, "syntax: invalid \"::\" syntax");
        jlt_instr *value = lower_child(l, node, 1);
        return lower_assertion(l, value, lower_child(l, node, 0));
    }
    case JLT_NODE_SPLAT:
        jlt_runtime_raise(l->rt, l->place, "syntax: \"...\" expression outside call");
    case JLT_NODE_CONST:
    case JLT_NODE_STRUCT:
    case JLT_NODE_ABSTRACT:
        jlt_runtime_refuse(l->rt, l->place, "%s anywhere but in a statement of the file",
                           node->kind == JLT_NODE_CONST ? "`const`" : "a type definition");
    default:
        return lower_control(l, node, used);
    }
}

jlt_instr *lower(lowerer *l, const jlt_node *node, bool used) {
    const jlt_place *outer = l->place;
    l->place = &node->place;
    bool keeps_alias = node == l->keeps_alias;
    jlt_instr *value = lower_node(l, node, used);
    const jlt_type *type = value && !keeps_alias ? lower_constant_type(l, value) : NULL;
    if (type && jlt_type_is_alias(type))
        value = lower_type_value(l, jlt_alias_expand(l->rt, type, l->place));
    l->place = outer;
    return value;
}
