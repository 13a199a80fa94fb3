#include "codegen/lower/lowerer.h"

jlt_basic_block *lower_new_block(lowerer *l) {
    return jlt_heap_alloc(l->rt, sizeof(jlt_basic_block));
}

void lower_start(lowerer *l, jlt_basic_block *block) {
    block->id = l->code->blocks.count;
    JLT_PUSH(l->rt, l->code->blocks, block);
    l->block = block;
}

jlt_instr *lower_append(lowerer *l, jlt_op op, jlt_instr *arg) {
    jlt_instr *instr = JLT_NEW(l->rt, jlt_instr, .op = op, .place = l->place,
                               .id = l->code->instr_count++, .type = l->rt->types.bottom);
    if (arg)
        JLT_PUSH(l->rt, instr->args, arg);
    JLT_PUSH(l->rt, l->block->instrs, instr);
    return instr;
}

/* ---- Constants ----------------------------------------------------------------------------- */

jlt_instr *lower_constant(lowerer *l, jlt_value value) {
    jlt_instr *instr = lower_append(l, JLT_OP_CONSTANT, NULL);
    instr->value = value;
    return instr;
}

jlt_instr *lower_nothing(lowerer *l) {
    return lower_constant(l, jlt_value_nothing(l->rt));
}

jlt_instr *lower_int(lowerer *l, int64_t number) {
    return lower_constant(l, jlt_value_int(l->rt, number));
}

jlt_instr *lower_text(lowerer *l, const char *text) {
    jlt_string *string = JLT_NEW(l->rt, jlt_string, strlen(text), text);
    return lower_constant(l, (jlt_value){.type = l->rt->types.string, .pointer = string});
}

jlt_instr *lower_type_value(lowerer *l, const jlt_type *type) {
    return lower_constant(l, jlt_value_type(l->rt, type));
}

jlt_instr *lower_base(lowerer *l, const char *name) {
    return lower_constant(l, jlt_global_base(l->c, name, l->place));
}

const jlt_type *lower_constant_type(const lowerer *l, const jlt_instr *instr) {
    return instr->op == JLT_OP_CONSTANT ? jlt_type_denoted(l->rt, instr->value.type) : NULL;
}

bool lower_is_base(lowerer *l, const jlt_instr *instr, const char *name) {
    return instr->op == JLT_OP_CONSTANT &&
           instr->value.type == jlt_global_find(l->c, &l->c->base, name)->value.type;
}

/* ---- Slots and jumps ----------------------------------------------------------------------- */

static jlt_instr *access_slot(lowerer *l, jlt_op op, size_t slot, jlt_instr *value) {
    jlt_instr *instr = lower_append(l, op, value);
    instr->index = slot;
    if (slot >= l->code->slot_count)
        l->code->slot_count = slot + 1;
    return instr;
}

void lower_store(lowerer *l, size_t slot, jlt_instr *value) {
    access_slot(l, JLT_OP_STORE, slot, value);
}

jlt_instr *lower_load(lowerer *l, size_t slot, const char *name) {
    jlt_instr *instr = access_slot(l, JLT_OP_LOAD, slot, NULL);
    instr->name = name;
    return instr;
}

jlt_instr *lower_narrow(lowerer *l, jlt_instr *value, const jlt_type *test, bool passes) {
    jlt_instr *instr = lower_append(l, JLT_OP_NARROW, value);
    instr->test = test;
    instr->index = passes;
    return instr;
}

void lower_close_scope(lowerer *l, jlt_scope outer) {
    l->scope = outer;
    lower_append(l, JLT_OP_CLEAR, NULL)->index = outer.slot_count;
}

void lower_jump(lowerer *l, jlt_basic_block *to) {
    lower_append(l, JLT_OP_JUMP, NULL)->next[0] = to;
}

void lower_branch(lowerer *l, jlt_instr *condition, jlt_basic_block *yes, jlt_basic_block *no) {
    if (condition->op == JLT_OP_CONSTANT && condition->value.type == l->rt->types.boolean) {
        lower_jump(l, condition->value.bits ? yes : no);
        return;
    }
    jlt_instr *instr = lower_append(l, JLT_OP_BRANCH, condition);
    instr->next[0] = yes;
    instr->next[1] = no;
}

void jlt_code_track_slots(const jlt_compiler *c, const jlt_code *code, const jlt_instr *instr,
                          jlt_slot_state *slots) {
    if (instr->op == JLT_OP_STORE)
        slots[instr->index] = (jlt_slot_state){instr->args.items[0]->type, false};
    for (size_t i = instr->index; instr->op == JLT_OP_CLEAR && i < code->slot_count; i++)
        slots[i] = (jlt_slot_state){c->rt->types.bottom, true};
}

/* ---- Calls --------------------------------------------------------------------------------- */

static jlt_value fold_builtin(jlt_compiler *c, const jlt_instr *call, bool may_raise) {
    const jlt_instr *callee = call->args.items[0];
    const jlt_builtin *builtin = jlt_builtin_of(
        c, callee->op == JLT_OP_CONSTANT ? callee->value.type : callee->type, call->args.count);
    if (!builtin || !builtin->is_pure)
        return (jlt_value){0};
    jlt_value *args = jlt_heap_alloc(c->rt, call->args.count * sizeof *args);
    for (size_t i = 0; i < call->args.count; i++) {
        const jlt_instr *arg = call->args.items[i];
        if (arg->op != JLT_OP_CONSTANT && !jlt_type_is_empty(c->rt, arg->type))
            return (jlt_value){0};
        args[i] = arg->op == JLT_OP_CONSTANT ? arg->value : (jlt_value){.type = arg->type};
    }
    return may_raise ? builtin->entry(c->rt, args, call->args.count)
                     : jlt_runtime_try(c->rt, builtin->entry, args, call->args.count);
}

jlt_value jlt_code_fold(jlt_compiler *c, const jlt_instr *call) {
    return fold_builtin(c, call, false);
}

bool jlt_code_converts_nothing(const jlt_compiler *c, const jlt_instr *call) {
    jlt_instr *const *args = call->args.items;
    return args[0]->type == c->as && jlt_type_is_concrete(args[1]->type) &&
           jlt_type_denoted(c->rt, args[1]->type) &&
           jlt_type_is_sub(c->rt, args[2]->type, args[1]->type->params[0]);
}

/* Enough for Val(N - 1) and `if N == 0` to be settled before inference. */
static jlt_value fold_integers(lowerer *l, const jlt_instr *callee, int64_t a, int64_t b) {
    const jlt_family *family = callee->value.type->family;
    const struct {
        const char *name;
        jlt_value result;
    } operations[] = {
        {"+", jlt_value_int(l->rt, (int64_t)((uint64_t)a + (uint64_t)b))},
        {"-", jlt_value_int(l->rt, (int64_t)((uint64_t)a - (uint64_t)b))},
        {"*", jlt_value_int(l->rt, (int64_t)((uint64_t)a * (uint64_t)b))},
        {"div", b > 0 ? jlt_value_int(l->rt, a / b) : (jlt_value){0}},
        {"==", jlt_value_bool(l->rt, a == b)},
        {"!=", jlt_value_bool(l->rt, a != b)},
        {"<", jlt_value_bool(l->rt, a < b)},
        {"<=", jlt_value_bool(l->rt, a <= b)},
        {">", jlt_value_bool(l->rt, a > b)},
        {">=", jlt_value_bool(l->rt, a >= b)},
    };
    for (size_t i = 0; i < sizeof operations / sizeof *operations; i++)
        if (family->function_name && !family->is_users &&
            strcmp(family->function_name, operations[i].name) == 0)
            return operations[i].result;
    return (jlt_value){0};
}

static jlt_value fold(lowerer *l, const jlt_instr *call) {
    jlt_instr *const *args = call->args.items;
    const jlt_type *int64 = l->rt->types.int64;
    for (size_t i = 0; i < call->args.count; i++)
        if (args[i]->op != JLT_OP_CONSTANT)
            return (jlt_value){0};
    if (call->args.count == 2 && lower_is_base(l, args[0], "Val") &&
        (args[1]->value.type == int64 || args[1]->value.type == l->rt->types.boolean)) {
        const jlt_type *number = jlt_type_from_value(l->rt, args[1]->value);
        return (jlt_value){
            .type = jlt_type_apply(l->rt, lower_constant_type(l, args[0])->family, &number, 1)};
    }
    const jlt_type *made = call->args.count == 2 ? lower_constant_type(l, args[1]) : NULL;
    if (made && lower_is_base(l, args[0], "__new") && jlt_type_is_empty(l->rt, made))
        return (jlt_value){.type = made};
    jlt_value result = {0};
    if (call->args.count == 3 && args[1]->value.type == int64 && args[2]->value.type == int64)
        result = fold_integers(l, args[0], args[1]->value.bits, args[2]->value.bits);
    if (l->must_fold)
        l->rt->place = l->place;
    return result.type ? result : fold_builtin(l->c, call, l->must_fold);
}

jlt_instr *lower_call(lowerer *l, jlt_instr *const *args, size_t count) {
    jlt_instr *call = lower_append(l, JLT_OP_CALL, NULL);
    for (size_t i = 0; i < count; i++)
        JLT_PUSH(l->rt, call->args, args[i]);
    call->unexecuted = l->unexecuted;
    jlt_value known = fold(l, call);
    if (known.type) {
        call->op = JLT_OP_CONSTANT;
        call->value = known;
        call->args.count = 0;
    }
    return call;
}

jlt_instr *lower_call_base(lowerer *l, const char *name, jlt_instr *const *until_null) {
    jlt_instr_list args = {0};
    JLT_PUSH(l->rt, args, lower_base(l, name));
    while (*until_null)
        JLT_PUSH(l->rt, args, *until_null++);
    return lower_call(l, args.items, args.count);
}

jlt_instr *lower_convert(lowerer *l, jlt_instr *type, jlt_instr *value) {
    const jlt_type *known = lower_constant_type(l, type);
    if (known == l->rt->types.any)
        return value;
    jlt_instr *converted = LOWER_CALL(l, "__as", type, value);
    return known ? lower_narrow(l, converted, known, true) : converted;
}
