#include "codegen/lower/lowerer.h"

typedef struct loop {
    jlt_basic_block *next, *exit;
} loop;

/* Stands for the loop while its condition or collection is lowered. */
static const loop loop_header;

bool lower_is_global_scope(const lowerer *l) {
    return l->method->is_toplevel && (!l->loop || l->loop == &loop_header);
}

/* ---- Conditions ---------------------------------------------------------------------------- */

static bool calls(lowerer *l, const jlt_instr *instr, const char *name, size_t count) {
    return instr->op == JLT_OP_CALL && instr->args.count == count + 1 &&
           lower_is_base(l, instr->args.items[0], name);
}

/* For `x isa T` and `x === nothing`, gives the type and sets *tested to x. Otherwise NULL. */
static const jlt_type *tested_type(lowerer *l, const jlt_instr *condition, jlt_instr **tested) {
    jlt_instr *const *args = condition->args.items;
    if (calls(l, condition, "isa", 2)) {
        *tested = args[1];
        return lower_constant_type(l, args[2]);
    }
    if (!calls(l, condition, "===", 2))
        return NULL;
    const jlt_instr *other = args[args[1]->op == JLT_OP_CONSTANT ? 1 : 2];
    *tested = args[other == args[1] ? 2 : 1];
    bool alone = other->op == JLT_OP_CONSTANT && jlt_type_is_empty(l->rt, other->value.type);
    return alone ? other->value.type : NULL;
}

static bool is_in_its_slot(const lowerer *l, const jlt_instr *value) {
    for (size_t i = l->block->instrs.count; value->op == JLT_OP_LOAD && i--;) {
        const jlt_instr *instr = l->block->instrs.items[i];
        if (instr == value || instr->op == JLT_OP_STORE || instr->op == JLT_OP_CLEAR)
            return instr == value;
    }
    return false;
}

/* After a test of its type, each side knows more of a variable, or that it cannot be reached. */
static void branch_on(lowerer *l, jlt_instr *condition, jlt_basic_block *yes, jlt_basic_block *no) {
    bool negated = calls(l, condition, "!", 1);
    jlt_instr *tested;
    const jlt_type *type = tested_type(l, negated ? condition->args.items[1] : condition, &tested);
    if (!type || type->kind == JLT_TYPE_VALUE) {
        lower_branch(l, condition, yes, no);
        return;
    }
    bool is_variable = is_in_its_slot(l, tested);
    jlt_basic_block *sides[2] = {lower_new_block(l), lower_new_block(l)};
    lower_branch(l, condition, sides[0], sides[1]);
    for (int side = 0; side < 2; side++) {
        lower_start(l, sides[side]);
        jlt_instr *narrowed = lower_narrow(l, tested, type, side == negated);
        if (is_variable)
            lower_store(l, tested->index, narrowed);
        lower_jump(l, side ? no : yes);
    }
}

static void lower_condition(lowerer *l, const jlt_node *node, jlt_basic_block *yes,
                            jlt_basic_block *no) {
    if (node->kind == JLT_NODE_AND || node->kind == JLT_NODE_OR) {
        jlt_basic_block *right = lower_new_block(l);
        bool is_and = node->kind == JLT_NODE_AND;
        lower_condition(l, jlt_node_child(node, 0), is_and ? right : yes, is_and ? no : right);
        lower_start(l, right);
        lower_condition(l, jlt_node_child(node, 1), yes, no);
        return;
    }
    const jlt_place *place = l->place;
    jlt_instr *condition = lower(l, node, true);
    l->place = &node->place;
    branch_on(l, condition, yes, no);
    l->place = place;
}

/* `a && b` is `a ? b : false`, and `a || b` is `a ? true : b`. */
static jlt_instr *lower_arm(lowerer *l, const jlt_node *node, bool taken, bool used) {
    if (node->kind != JLT_NODE_IF)
        return taken == (node->kind == JLT_NODE_AND)
                   ? lower(l, jlt_node_child(node, 1), used)
                   : lower_constant(l, jlt_value_bool(l->rt, taken));
    size_t child = taken ? 1 : 2;
    return child < node->children.count ? lower(l, jlt_node_child(node, child), used)
                                        : lower_nothing(l);
}

/* Several paths have left their value in the first free slot. */
static jlt_instr *take_result(lowerer *l) {
    jlt_instr *value = lower_load(l, l->scope.slot_count, "");
    lower_close_scope(l, l->scope);
    return value;
}

static jlt_instr *lower_choice(lowerer *l, const jlt_node *node, bool used) {
    jlt_basic_block *arms[2] = {lower_new_block(l), lower_new_block(l)}, *done = lower_new_block(l);
    lower_condition(l, jlt_node_child(node, 0), arms[0], arms[1]);
    for (size_t i = 0; i < 2; i++) {
        lower_start(l, arms[i]);
        jlt_instr *value = lower_arm(l, node, i == 0, used);
        if (used)
            lower_store(l, l->scope.slot_count, value);
        lower_jump(l, done);
    }
    lower_start(l, done);
    return used ? take_result(l) : NULL;
}

/* a < b < c is a < b && b < c, with b evaluated once. */
static jlt_instr *lower_comparisons(lowerer *l, const jlt_node *node) {
    jlt_basic_block *done = lower_new_block(l);
    /* Julia evaluates b first. */
    jlt_instr *second = lower_child(l, node, 2), *left = lower_child(l, node, 0);
    for (size_t i = 1; i < node->children.count; i += 2) {
        jlt_instr *right = i == 1 ? second : lower_child(l, node, i + 1);
        jlt_instr *callee = lower_child(l, node, i);
        jlt_instr *holds = lower_call(l, (jlt_instr *[]){callee, left, right}, 3);
        jlt_basic_block *next = i + 2 < node->children.count ? lower_new_block(l) : done;
        lower_store(l, l->scope.slot_count, holds);
        if (next == done)
            lower_jump(l, done);
        else
            lower_branch(l, holds, next, done);
        lower_start(l, next);
        left = right;
    }
    return take_result(l);
}

jlt_instr *lower_assertion(lowerer *l, jlt_instr *value, jlt_instr *type) {
    jlt_basic_block *fails = lower_new_block(l), *holds = lower_new_block(l);
    branch_on(l, LOWER_CALL(l, "isa", value, type), holds, fails);
    lower_start(l, fails);
    LOWER_CALL(l, "__raise", lower_text(l, "TypeError: in typeassert, expected "), type,
               lower_text(l, ", got a value of type "), LOWER_CALL(l, "typeof", value));
    lower_jump(l, holds);
    lower_start(l, holds);
    const jlt_type *known = lower_constant_type(l, type);
    return known ? lower_narrow(l, value, known, true) : value;
}

/* ---- Loops --------------------------------------------------------------------------------- */

/* Lowers a loop's body in the scope that the caller has opened. */
static void lower_body(lowerer *l, const jlt_node *body, const loop *self) {
    const loop *outer = l->loop;
    l->loop = self;
    l->code->has_loop = true;
    lower(l, body, false);
    l->loop = outer;
}

static void lower_while(lowerer *l, const jlt_node *node) {
    jlt_basic_block *body = lower_new_block(l);
    loop self = {lower_new_block(l), lower_new_block(l)};
    jlt_scope outer = l->scope;
    lower_jump(l, self.next);
    lower_start(l, self.next);
    lower_close_scope(l, outer);
    const loop *around = l->loop;
    l->loop = &loop_header;
    lower_condition(l, jlt_node_child(node, 0), body, self.exit);
    l->loop = around;
    lower_start(l, body);
    l->scope.outer = l->scope.newest;
    lower_open_variables(l, jlt_node_child(node, 1));
    lower_body(l, jlt_node_child(node, 1), &self);
    lower_jump(l, self.next);
    lower_start(l, self.exit);
    lower_close_scope(l, outer);
}

/* The levels of one `for`. The variables of all of them are new in each run of the body. */
typedef struct level {
    const jlt_node *target;
    jlt_instr *item;
    const struct level *outer;
} level;

static void declare_levels(lowerer *l, const level *innermost) {
    if (innermost->outer)
        declare_levels(l, innermost->outer);
    jlt_scope_add_target(l->rt, &l->scope, innermost->target);
    lower_assign(l, innermost->target, innermost->item);
}

/* The test for the last item looks at the old position too, so a range may end at typemax. */
static void lower_for(lowerer *l, const jlt_node *node, size_t child, const level *outer_level,
                      jlt_basic_block *exit) {
    jlt_basic_block *body = lower_new_block(l), *done = lower_new_block(l);
    loop self = {lower_new_block(l), exit ? exit : done};
    jlt_scope outer = l->scope;
    const jlt_node *source = jlt_node_child(node, child + 1);
    l->place = &source->place;
    for (const level *each = outer_level; each; each = each->outer)
        if (each->target->name && jlt_scope_assigns(source, each->target->name))
            jlt_runtime_refuse(l->rt, l->place, "assigning to a loop's variable in its header");
    const loop *around = l->loop;
    l->loop = &loop_header;
    jlt_instr *collection = lower(l, source, true);
    l->loop = around;
    size_t position = l->scope.slot_count++;
    jlt_scope with_position = l->scope;
    jlt_instr *first = LOWER_CALL(l, "__first_position", collection);
    lower_store(l, position, first);
    lower_branch(l, LOWER_CALL(l, "__has_none", collection, first), done, body);

    lower_start(l, body);
    l->scope.outer = l->scope.newest;
    level here = {jlt_node_child(node, child),
                  LOWER_CALL(l, "__item", collection, lower_load(l, position, "")), outer_level};
    declare_levels(l, &here);
    bool innermost = child + 3 == node->children.count;
    lower_open_variables(l, jlt_node_child(node, child + (innermost ? 2 : 3)));
    if (innermost)
        lower_body(l, jlt_node_child(node, child + 2), &self);
    else
        lower_for(l, node, child + 2, &here, self.exit);
    lower_jump(l, self.next);

    lower_start(l, self.next);
    l->place = &node->end;
    lower_close_scope(l, with_position);
    jlt_instr *current = lower_load(l, position, "");
    jlt_instr *next = LOWER_CALL(l, "__next_position", collection, current);
    lower_store(l, position, next);
    lower_branch(l, LOWER_CALL(l, "__was_last", collection, current, next), done, body);
    lower_start(l, done);
    lower_close_scope(l, outer);
}

/* ---- Leaving ------------------------------------------------------------------------------- */

void lower_return(lowerer *l, jlt_instr *value) {
    lower_append(l, JLT_OP_RETURN,
                 l->result_type ? lower_convert(l, l->result_type, value) : value);
}

static void lower_exit(lowerer *l, const jlt_node *node) {
    if (node->kind == JLT_NODE_RETURN && l->method->is_toplevel)
        jlt_runtime_refuse(l->rt, l->place, "`return` outside a function");
    if (node->kind == JLT_NODE_RETURN)
        lower_return(l, node->children.count ? lower_child(l, node, 0) : lower_nothing(l));
    else if (l->loop == &loop_header)
        jlt_runtime_refuse(l->rt, l->place, "`break` or `continue` in a loop's header");
    else if (l->loop)
        lower_jump(l, node->kind == JLT_NODE_BREAK ? l->loop->exit : l->loop->next);
    else
        jlt_runtime_raise(l->rt, l->place, "syntax: break or continue outside loop");
    lower_start(l, lower_new_block(l));
}

jlt_instr *lower_control(lowerer *l, const jlt_node *node, bool used) {
    size_t count = node->children.count;
    switch (node->kind) {
    case JLT_NODE_AND:
    case JLT_NODE_OR:
    case JLT_NODE_IF:
        return lower_choice(l, node, used);
    case JLT_NODE_COMPARE:
        return lower_comparisons(l, node);
    case JLT_NODE_BLOCK:
        for (size_t i = 0; i + 1 < count; i++)
            lower(l, jlt_node_child(node, i), false);
        return count ? lower(l, jlt_node_child(node, count - 1), used) : lower_nothing(l);
    case JLT_NODE_WHILE:
        lower_while(l, node);
        break;
    case JLT_NODE_FOR:
        lower_for(l, node, 0, NULL, NULL);
        break;
    default:
        lower_exit(l, node);
    }
    return lower_nothing(l);
}
