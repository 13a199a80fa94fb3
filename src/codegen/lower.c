/* A method's syntax tree to basic blocks, with names resolved and syntax turned into calls. */
#include "codegen/scope.h"

typedef struct loop {
    jlt_basic_block *next, *exit;
} loop;

/* Stands for the loop while its condition or collection is lowered. */
static const loop loop_header;

typedef struct lowerer {
    jlt_compiler *c;
    jlt_runtime *rt;
    const jlt_method *method;
    bool checking; /* the code will never run */
    jlt_code *code;
    jlt_basic_block *block;
    const jlt_place *place;
    jlt_scope scope;
    const loop *loop;
    jlt_instr *result_type;
} lowerer;

static jlt_instr *lower(lowerer *l, const jlt_node *node, bool used);

static jlt_instr *value_of(lowerer *l, const jlt_node *node, size_t child) {
    return lower(l, jlt_node_child(node, child), true);
}

/* ---- Instructions -------------------------------------------------------------------------- */

static jlt_basic_block *new_block(lowerer *l) {
    return jlt_heap_alloc(l->rt, sizeof(jlt_basic_block));
}

static void start(lowerer *l, jlt_basic_block *block) {
    block->id = l->code->blocks.count;
    JLT_PUSH(l->rt, l->code->blocks, block);
    l->block = block;
}

static jlt_instr *append(lowerer *l, jlt_op op, jlt_instr *arg) {
    jlt_instr *instr = JLT_NEW(l->rt, jlt_instr, .op = op, .place = l->place,
                               .id = l->code->instr_count++, .type = l->rt->types.bottom);
    if (arg)
        JLT_PUSH(l->rt, instr->args, arg);
    JLT_PUSH(l->rt, l->block->instrs, instr);
    return instr;
}

static jlt_instr *constant(lowerer *l, jlt_value value) {
    jlt_instr *instr = append(l, JLT_OP_CONSTANT, NULL);
    instr->value = value;
    return instr;
}

static jlt_instr *nothing(lowerer *l) {
    return constant(l, jlt_value_nothing(l->rt));
}

static void store(lowerer *l, size_t slot, jlt_instr *value) {
    append(l, JLT_OP_STORE, value)->index = slot;
    if (slot >= l->code->slot_count)
        l->code->slot_count = slot + 1;
}

static jlt_instr *load(lowerer *l, size_t slot, const char *name) {
    jlt_instr *instr = append(l, JLT_OP_LOAD, NULL);
    instr->index = slot;
    instr->name = name;
    if (slot >= l->code->slot_count)
        l->code->slot_count = slot + 1;
    return instr;
}

/* Returns to an enclosing scope, whose later variables must not see old values in their slots. */
static void close_scope(lowerer *l, jlt_scope outer) {
    l->scope = outer;
    append(l, JLT_OP_CLEAR, NULL)->index = outer.slot_count;
}

static void jump(lowerer *l, jlt_basic_block *to) {
    append(l, JLT_OP_JUMP, NULL)->next[0] = to;
}

static void branch(lowerer *l, jlt_instr *condition, jlt_basic_block *yes, jlt_basic_block *no) {
    jlt_instr *instr = append(l, JLT_OP_BRANCH, condition);
    instr->next[0] = yes;
    instr->next[1] = no;
}

static jlt_instr *base(lowerer *l, const char *name) {
    return constant(l, jlt_global_find(l->c, &l->c->base, name)->value);
}

/* Calls a function of the prelude with one or two arguments. */
static jlt_instr *call_base(lowerer *l, const char *name, jlt_instr *first, jlt_instr *second) {
    jlt_instr *call = append(l, JLT_OP_CALL, base(l, name));
    JLT_PUSH(l->rt, call->args, first);
    if (second)
        JLT_PUSH(l->rt, call->args, second);
    return call;
}

/* Calls `callee` with `first` and `second` where given, then the node's children from `from` on. */
static jlt_instr *call_children(lowerer *l, jlt_instr *callee, jlt_instr *first, jlt_instr *second,
                                const jlt_node *node, size_t from) {
    jlt_instr gathered = {0};
    JLT_PUSH(l->rt, gathered.args, callee);
    if (first)
        JLT_PUSH(l->rt, gathered.args, first);
    if (second)
        JLT_PUSH(l->rt, gathered.args, second);
    for (size_t i = from; i < node->children.count; i++)
        JLT_PUSH(l->rt, gathered.args, value_of(l, node, i));
    jlt_instr *call = append(l, JLT_OP_CALL, NULL);
    call->args = gathered.args;
    return call;
}

/* ---- Names and types ----------------------------------------------------------------------- */

static bool is_placeholder(const char *name) {
    return name[strspn(name, "_")] == '\0';
}

static bool is_named(const jlt_node *node, const char *name) {
    return node->kind == JLT_NODE_NAME && strcmp(node->name, name) == 0;
}

static jlt_instr *read_name(lowerer *l, const char *name) {
    if (is_placeholder(name))
        jlt_runtime_raise(l->rt, l->place, "syntax: all-underscore identifiers are write-only");
    const jlt_variable *variable = jlt_scope_find(&l->scope, name);
    if (variable && variable->kind == JLT_VARIABLE_FIXED)
        return variable->value;
    if (variable && variable->kind == JLT_VARIABLE_SLOT)
        return load(l, variable->slot, name);
    if (strcmp(name, ":") == 0)
        return base(l, "__range");
    jlt_global *global = jlt_global_find(l->c, l->method->module, name);
    global->used |= !l->checking && l->method->module == &l->c->main;
    if (global->constant)
        return constant(l, global->value);
    jlt_instr *instr = append(l, JLT_OP_GET_GLOBAL, NULL);
    instr->global = global;
    return instr;
}

/* The global that an assignment to `name` sets, or NULL if the name is local. */
static jlt_global *assigned_global(lowerer *l, const char *name) {
    const jlt_variable *variable = jlt_scope_find(&l->scope, name);
    if (variable && variable->kind != JLT_VARIABLE_GLOBAL)
        return NULL;
    jlt_global *global = jlt_global_own(l->c, l->method->module, name, l->place);
    /* Julia complains only if the assignment runs. */
    if (global->constant && l->place != &l->method->body->place)
        jlt_runtime_refuse(l->rt, l->place, "code that may assign to the constant `%s`", name);
    if (global->constant)
        jlt_runtime_raise(l->rt, l->place, "invalid assignment to constant Main.%s", name);
    global->declared = true;
    return global;
}

static const jlt_type *lower_type(lowerer *l, const jlt_node *node) {
    jlt_instr *instr = lower(l, node, true);
    const jlt_type *type =
        instr->op == JLT_OP_CONSTANT ? jlt_type_denoted(l->rt, instr->value.type) : NULL;
    if (instr->op == JLT_OP_GET_GLOBAL && !instr->global->declared) {
        l->rt->place = &node->place;
        jlt_global_undefined(l->c, instr->global);
    }
    if (!type)
        jlt_runtime_refuse(l->rt, &node->place, "anything but a constant type in this position");
    return type;
}

static const jlt_type *lower_curly(lowerer *l, const jlt_node *node) {
    if (is_named(jlt_node_child(node, 0), "Union")) {
        const jlt_type *all = l->rt->types.bottom;
        for (size_t i = 1; i < node->children.count; i++)
            all = jlt_type_union(l->rt, all, lower_type(l, jlt_node_child(node, i)));
        return all;
    }
    const jlt_type *bare = lower_type(l, jlt_node_child(node, 0));
    if (!bare->family || bare->count || bare->family->var_count != 1 || node->children.count != 2)
        jlt_runtime_refuse(l->rt, l->place, "these parameters for the type %s", bare->name);
    return jlt_type_apply1(l->rt, bare, lower_type(l, jlt_node_child(node, 1)));
}

/* ---- Calls and assignments ----------------------------------------------------------------- */

/* Julia lowers x^2 and x^-1 differently from x^n, and the results differ. */
static jlt_instr *operate(lowerer *l, const jlt_node *op, jlt_instr *left, const jlt_node *right) {
    if (is_named(op, "^") && right->value.type == l->rt->types.int64) {
        int64_t n = right->value.bits;
        if (n == 2 || n == 3)
            return call_base(l, n == 2 ? "__square" : "__cube", left, NULL);
        if (n < 0)
            return call_base(l, "__negative_power", left, constant(l, right->value));
    }
    jlt_instr *value = lower(l, right, true);
    return call_base(l, op->name, left, value);
}

/* a + b + c evaluates every operand, and then adds from the left. */
static jlt_instr *lower_chain(lowerer *l, const jlt_node *node) {
    JLT_LIST(jlt_instr *) operands = {0};
    jlt_instr *value = value_of(l, node, 1);
    for (size_t i = 2; i < node->children.count; i++)
        JLT_PUSH(l->rt, operands, value_of(l, node, i));
    for (size_t i = 0; i < operands.count; i++)
        value = call_base(l, jlt_node_child(node, 0)->name, value, operands.items[i]);
    return value;
}

static jlt_instr *lower_call(lowerer *l, const jlt_node *node) {
    const jlt_node *callee = jlt_node_child(node, 0);
    if ((is_named(callee, "+") || is_named(callee, "*")) && node->children.count > 3)
        return lower_chain(l, node);
    if (is_named(callee, "^") && node->children.count == 3)
        return operate(l, callee, value_of(l, node, 1), jlt_node_child(node, 2));
    return call_children(l, value_of(l, node, 0), NULL, NULL, node, 1);
}

static jlt_instr *lower_index(lowerer *l, const jlt_node *node) {
    jlt_instr *collection = value_of(l, node, 0);
    bool is_type =
        collection->op == JLT_OP_CONSTANT && jlt_type_denoted(l->rt, collection->value.type);
    return call_children(l, base(l, is_type ? "__typed_literal" : "getindex"), collection, NULL,
                         node, 1);
}

/* In v[i] += x, Julia evaluates v and i once, but reads them again if they are plain names. */
static jlt_instr *update_element(lowerer *l, const jlt_node *node) {
    const jlt_node *target = jlt_node_child(node, 0);
    if (target->children.count != 2)
        jlt_runtime_refuse(l->rt, l->place, "updating with other than one index");
    jlt_instr *parts[2] = {NULL, NULL}, *again[2];
    for (size_t i = 0; i < 2; i++)
        if (!jlt_node_child(target, i)->name)
            parts[i] = value_of(l, target, i);
    for (size_t i = 0; i < 2; i++)
        again[i] = parts[i] ? parts[i] : value_of(l, target, i);
    l->place = &target->place;
    jlt_instr *old = call_base(l, "getindex", again[0], again[1]);
    l->place = &node->place;
    jlt_instr *value = operate(l, jlt_node_child(node, 2), old, jlt_node_child(node, 1));
    for (size_t i = 0; i < 2; i++)
        again[i] = parts[i] ? parts[i] : value_of(l, target, i);
    jlt_instr *call = call_base(l, "setindex!", again[0], value);
    JLT_PUSH(l->rt, call->args, again[1]);
    return value;
}

static jlt_instr *lower_assignment(lowerer *l, const jlt_node *node) {
    const jlt_node *target = jlt_node_child(node, 0);
    if (target->kind == JLT_NODE_INDEX && node->kind == JLT_NODE_UPDATE)
        return update_element(l, node);
    if (target->kind == JLT_NODE_INDEX) {
        jlt_instr *value = value_of(l, node, 1);
        jlt_instr *collection = value_of(l, target, 0);
        call_children(l, base(l, "setindex!"), collection, value, target, 1);
        return value;
    }
    if (target->kind == JLT_NODE_DECLARE || target->kind == JLT_NODE_CURLY)
        jlt_runtime_refuse(l->rt, &target->place, "type declarations on variables");
    if (target->kind != JLT_NODE_NAME)
        jlt_runtime_raise(l->rt, &target->place, "syntax: invalid assignment location");

    jlt_global *global = assigned_global(l, target->name);
    jlt_instr *value =
        node->kind == JLT_NODE_ASSIGN
            ? value_of(l, node, 1)
            : operate(l, jlt_node_child(node, 2), value_of(l, node, 0), jlt_node_child(node, 1));
    if (global)
        append(l, JLT_OP_SET_GLOBAL, value)->global = global;
    else
        store(l, jlt_scope_find(&l->scope, target->name)->slot, value);
    return value;
}

static jlt_instr *lower_declaration(lowerer *l, const jlt_node *node) {
    const jlt_node *declared = jlt_node_child(node, 0);
    if (l->method->is_toplevel && (!l->loop || l->loop == &loop_header) &&
        (node->kind == JLT_NODE_LOCAL || node != l->method->body))
        jlt_runtime_refuse(l->rt, l->place,
                           "`global` or `local` in a top-level block that is not a loop");
    return declared->kind == JLT_NODE_NAME ? nothing(l) : lower(l, declared, true);
}

/* ---- Control flow -------------------------------------------------------------------------- */

static void lower_condition(lowerer *l, const jlt_node *node, jlt_basic_block *yes,
                            jlt_basic_block *no) {
    if (node->kind == JLT_NODE_AND || node->kind == JLT_NODE_OR) {
        jlt_basic_block *right = new_block(l);
        bool is_and = node->kind == JLT_NODE_AND;
        lower_condition(l, jlt_node_child(node, 0), is_and ? right : yes, is_and ? no : right);
        start(l, right);
        lower_condition(l, jlt_node_child(node, 1), yes, no);
        return;
    }
    const jlt_place *place = l->place;
    jlt_instr *condition = lower(l, node, true);
    l->place = &node->place;
    branch(l, condition, yes, no);
    l->place = place;
}

/* `a && b` is `a ? b : false`, and `a || b` is `a ? true : b`. */
static jlt_instr *lower_arm(lowerer *l, const jlt_node *node, bool taken, bool used) {
    if (node->kind != JLT_NODE_IF)
        return taken == (node->kind == JLT_NODE_AND) ? lower(l, jlt_node_child(node, 1), used)
                                                     : constant(l, jlt_value_bool(l->rt, taken));
    size_t child = taken ? 1 : 2;
    return child < node->children.count ? lower(l, jlt_node_child(node, child), used) : nothing(l);
}

static jlt_instr *lower_choice(lowerer *l, const jlt_node *node, bool used) {
    jlt_basic_block *arms[2] = {new_block(l), new_block(l)}, *done = new_block(l);
    jlt_scope outer = l->scope;
    lower_condition(l, jlt_node_child(node, 0), arms[0], arms[1]);
    for (size_t i = 0; i < 2; i++) {
        start(l, arms[i]);
        jlt_instr *value = lower_arm(l, node, i == 0, used);
        if (used)
            store(l, outer.slot_count, value);
        jump(l, done);
    }
    start(l, done);
    if (!used)
        return NULL;
    jlt_instr *value = load(l, outer.slot_count, "");
    close_scope(l, outer);
    return value;
}

/* Lowers a loop's body in the scope that the caller has opened. */
static void lower_body(lowerer *l, const jlt_node *body, const loop *self) {
    const loop *outer = l->loop;
    l->loop = self;
    l->code->has_loop = true;
    lower(l, body, false);
    l->loop = outer;
}

static void lower_while(lowerer *l, const jlt_node *node) {
    jlt_basic_block *body = new_block(l);
    loop self = {new_block(l), new_block(l)};
    jlt_scope outer = l->scope;
    jump(l, self.next);
    start(l, self.next);
    close_scope(l, outer);
    const loop *around = l->loop;
    l->loop = &loop_header;
    lower_condition(l, jlt_node_child(node, 0), body, self.exit);
    l->loop = around;
    start(l, body);
    l->scope.outer = l->scope.newest;
    jlt_scope_collect(l->rt, &l->scope, jlt_node_child(node, 1));
    lower_body(l, jlt_node_child(node, 1), &self);
    jump(l, self.next);
    start(l, self.exit);
    close_scope(l, outer);
}

/* The variables of the outer levels of one `for`, which get their items afresh for each body. */
typedef struct level {
    size_t slot;
    jlt_instr *item;
    const struct level *outer;
} level;

/* The test for the last item comes before the step, so a range may end at typemax(Int64). */
static void lower_for(lowerer *l, const jlt_node *node, size_t child, const level *outer_level,
                      jlt_basic_block *exit) {
    jlt_basic_block *enter = new_block(l), *body = new_block(l), *step = new_block(l),
                    *done = new_block(l);
    loop self = {new_block(l), exit ? exit : done};
    jlt_scope outer = l->scope;
    l->place = &jlt_node_child(node, child + 1)->place;
    for (size_t i = 0; i < child; i += 2)
        if (jlt_scope_assigns(jlt_node_child(node, child + 1), jlt_node_child(node, i)->name))
            jlt_runtime_refuse(l->rt, l->place, "assigning to a loop's variable in its header");
    const loop *around = l->loop;
    l->loop = &loop_header;
    jlt_instr *collection = value_of(l, node, child + 1);
    l->loop = around;
    branch(l, call_base(l, "__has_none", collection, NULL), done, enter);
    start(l, enter);
    size_t position = l->scope.slot_count++;
    jlt_scope with_position = l->scope;
    store(l, position, call_base(l, "__first_position", collection, NULL));
    jump(l, body);

    start(l, body);
    l->scope.outer = l->scope.newest;
    level self_level = {
        jlt_scope_add(l->rt, &l->scope, jlt_node_child(node, child)->name, NULL)->slot,
        call_base(l, "__item", collection, load(l, position, "")), outer_level};
    for (const level *each = &self_level; each; each = each->outer)
        store(l, each->slot, each->item);
    bool innermost = child + 3 == node->children.count;
    jlt_scope_collect(l->rt, &l->scope, jlt_node_child(node, child + (innermost ? 2 : 3)));
    if (innermost)
        lower_body(l, jlt_node_child(node, child + 2), &self);
    else
        lower_for(l, node, child + 2, &self_level, self.exit);
    jump(l, self.next);

    start(l, self.next);
    close_scope(l, with_position);
    jlt_instr *current = load(l, position, "");
    branch(l, call_base(l, "__is_last", collection, current), done, step);
    start(l, step);
    store(l, position, call_base(l, "__next_position", current, NULL));
    jump(l, body);
    start(l, done);
    close_scope(l, outer);
}

static void finish(lowerer *l, jlt_instr *value) {
    append(l, JLT_OP_RETURN,
           l->result_type ? call_base(l, "convert", l->result_type, value) : value);
}

static void lower_exit(lowerer *l, const jlt_node *node) {
    if (node->kind == JLT_NODE_RETURN && l->method->is_toplevel)
        jlt_runtime_refuse(l->rt, l->place, "`return` outside a function");
    if (node->kind == JLT_NODE_RETURN)
        finish(l, node->children.count ? value_of(l, node, 0) : nothing(l));
    else if (l->loop == &loop_header)
        jlt_runtime_refuse(l->rt, l->place, "`break` or `continue` in a loop's header");
    else if (l->loop)
        jump(l, node->kind == JLT_NODE_BREAK ? l->loop->exit : l->loop->next);
    else
        jlt_runtime_raise(l->rt, l->place, "syntax: break or continue outside loop");
    start(l, new_block(l));
}

static jlt_instr *lower_node(lowerer *l, const jlt_node *node, bool used) {
    switch (node->kind) {
    case JLT_NODE_LITERAL:
        return constant(l, node->value);
    case JLT_NODE_NAME:
        return read_name(l, node->name);
    case JLT_NODE_CALL:
        return lower_call(l, node);
    case JLT_NODE_INDEX:
        return lower_index(l, node);
    case JLT_NODE_CURLY:
        return constant(l, jlt_value_type(l->rt, lower_curly(l, node)));
    case JLT_NODE_VECTOR:
        return call_children(l, base(l, "__literal"), NULL, NULL, node, 0);
    case JLT_NODE_ASSIGN:
    case JLT_NODE_UPDATE:
        return lower_assignment(l, node);
    case JLT_NODE_GLOBAL:
    case JLT_NODE_LOCAL:
        return lower_declaration(l, node);
    case JLT_NODE_AND:
    case JLT_NODE_OR:
    case JLT_NODE_IF:
        return lower_choice(l, node, used);
    case JLT_NODE_BLOCK:
        for (size_t i = 0; i < node->children.count; i++) {
            bool last = i + 1 == node->children.count;
            jlt_instr *value = lower(l, jlt_node_child(node, i), used && last);
            if (last)
                return value;
        }
        break;
    case JLT_NODE_WHILE:
        lower_while(l, node);
        break;
    case JLT_NODE_FOR:
        lower_for(l, node, 0, NULL, NULL);
        break;
    case JLT_NODE_BREAK:
    case JLT_NODE_CONTINUE:
    case JLT_NODE_RETURN:
        lower_exit(l, node);
        break;
    case JLT_NODE_DECLARE:
        jlt_runtime_refuse(l->rt, l->place, "type assertions");
    case JLT_NODE_WHERE:
        jlt_runtime_refuse(l->rt, l->place, "where");
    case JLT_NODE_CONST:
        jlt_runtime_refuse(l->rt, l->place, "`const` anywhere but in a statement of the file");
    case JLT_NODE_FUNCTION:
        jlt_runtime_refuse(l->rt, l->place, "closures, and methods defined inside other code");
    default:
        jlt_runtime_refuse(l->rt, l->place, "this syntax");
    }
    return nothing(l);
}

/* The result may be NULL unless it is `used`. */
static jlt_instr *lower(lowerer *l, const jlt_node *node, bool used) {
    const jlt_place *outer = l->place;
    l->place = &node->place;
    jlt_instr *value = lower_node(l, node, used);
    l->place = outer;
    return value;
}

/* ---- Methods ------------------------------------------------------------------------------- */

/* Each variable of the method's `where` becomes a constant: what it matched, or else itself. */
static lowerer begin(jlt_compiler *c, const jlt_method *method, const jlt_type *signature) {
    lowerer l = {.c = c,
                 .rt = c->rt,
                 .method = method,
                 .place = &method->place,
                 .code = jlt_heap_alloc(c->rt, sizeof(jlt_code))};
    start(&l, new_block(&l));
    jlt_type_env env = {0};
    if (signature && method->vars.count)
        jlt_type_match(c->rt, signature, method->signature, &env);
    for (size_t i = 0; i < method->vars.count; i++) {
        const jlt_type *var = method->vars.items[i];
        jlt_value type = jlt_value_type(c->rt, env.types[i] ? env.types[i] : var);
        jlt_scope_add(c->rt, &l.scope, var->name, constant(&l, type));
    }
    return l;
}

const jlt_type *jlt_code_lower_type(jlt_compiler *c, const jlt_method *method,
                                    const jlt_node *node) {
    lowerer l = begin(c, method, NULL);
    return lower_type(&l, node);
}

static void lower_parameter(lowerer *l, const jlt_node *name, size_t index) {
    if (jlt_scope_find(&l->scope, name->name) && !is_placeholder(name->name))
        jlt_runtime_raise(l->rt, &name->place, "syntax: function argument name not unique: \"%s\"",
                          name->name);
    jlt_instr *argument = append(l, JLT_OP_ARGUMENT, NULL);
    argument->index = index;
    if (jlt_scope_assigns(l->method->body, name->name))
        store(l, jlt_scope_add(l->rt, &l->scope, name->name, NULL)->slot, argument);
    else
        jlt_scope_add(l->rt, &l->scope, name->name, argument);
}

jlt_code *jlt_code_lower(jlt_compiler *c, const jlt_method *method, const jlt_type *signature,
                         jlt_subject subject) {
    JL_TIMING_ON(LOWERING, lower, subject);
    lowerer l = begin(c, method, signature);
    l.checking = !signature;
    for (size_t i = 0; i < method->parameters.count; i++)
        if (method->parameters.items[i])
            lower_parameter(&l, method->parameters.items[i], i);
    if (!method->is_toplevel)
        jlt_scope_collect(c->rt, &l.scope, method->body);
    if (method->result_type)
        l.result_type = lower(&l, method->result_type, true);
    finish(&l, lower(&l, method->body, true));
    return l.code;
}

void jlt_code_track_slots(const jlt_compiler *c, const jlt_code *code, const jlt_instr *instr,
                          jlt_slot_state *slots) {
    if (instr->op == JLT_OP_STORE)
        slots[instr->index] = (jlt_slot_state){instr->args.items[0]->type, false};
    for (size_t i = instr->index; instr->op == JLT_OP_CLEAR && i < code->slot_count; i++)
        slots[i] = (jlt_slot_state){c->rt->types.bottom, true};
}
