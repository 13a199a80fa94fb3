/*
 * Type inference: a forward data-flow analysis over each instance's blocks, which descends into
 * the callees. Types only grow, from Union{} through small unions to Any, so it ends.
 *
 * A recursive call reads its callee's result so far. The instances of a cycle stay pending until
 * the first of them has swept them all to a fixed point.
 */
#include "codegen/code.h"
#include "codegen/emit/emit.h"

enum {
    MAX_UNION = 4,    /* members of an inferred union */
    MAX_TARGETS = 16, /* combinations of them that one call is split into */
    MAX_CHAIN = 256,  /* callees inside callees; past that, a call is resolved at run time */
    CALL_COST = 20,   /* an intrinsic costs 1 */
    MAX_INLINED_COST = 100,
    MAX_FORCED_COST = 5000,    /* for @inline and helpers */
    MAX_SLOT_STATES = 1 << 25, /* blocks times slots, in one instance */
};

typedef struct frame {
    jlt_compiler *c;
    jlt_instance *instance;
    const struct frame *caller;
    size_t depth;
    bool changed;
} frame;

static void infer(jlt_compiler *c, jlt_instance *instance, const frame *caller);

static void widen(frame *f, const jlt_type **type, const jlt_type *more) {
    jlt_runtime *rt = f->c->rt;
    const jlt_type *both = jlt_type_union(rt, *type, more);
    if (both->kind == JLT_TYPE_UNION && both->count > MAX_UNION)
        both = rt->types.any;
    f->changed |= both != *type;
    *type = both;
}

/* ---- Calls --------------------------------------------------------------------------------- */

/* How many concrete types `type` stands for; 0 if they cannot be listed. */
static size_t count_cases(const jlt_type *type) {
    if (type->kind != JLT_TYPE_UNION)
        return jlt_type_is_concrete(type);
    for (size_t i = 0; i < type->count; i++)
        if (!jlt_type_is_concrete(type->params[i]))
            return 0;
    return type->count;
}

/*
 * A method that calls itself with ever larger types, as f(x) = f([x]) does, has no last instance.
 * It may grow once. Only the program's own methods do that.
 */
static bool may_descend(const frame *f, const jlt_instance *callee) {
    if (!callee->method || callee->body->state != JLT_UNINFERRED || callee->method->is_helper)
        return true;
    if (f->depth >= MAX_CHAIN && callee->method->module != &f->c->base)
        return false;
    size_t smaller = 0;
    for (; f; f = f->caller)
        smaller += f->instance->method == callee->method &&
                   f->instance->target.signature->weight < callee->body->target.signature->weight;
    return smaller < 2;
}

/* Leaves the call with no targets if it must be resolved at run time. */
static void find_targets(frame *f, jlt_instr *call, const jlt_type **types) {
    jlt_runtime *rt = f->c->rt;
    size_t cases = 1;
    for (size_t i = 0; i < call->args.count && cases <= MAX_TARGETS; i++)
        cases *= count_cases(call->args.items[i]->type);
    for (size_t each = 0; each < cases && cases <= MAX_TARGETS; each++) {
        for (size_t i = 0, rest = each; i < call->args.count; i++) {
            const jlt_type *type = call->args.items[i]->type;
            if (type->kind == JLT_TYPE_UNION) {
                types[i] = type->params[rest % type->count];
                rest /= type->count;
            }
        }
        jlt_instance *target = jlt_instance_find(f->c, jlt_type_tuple(rt, types, call->args.count));
        if (!may_descend(f, target)) {
            call->targets = (jlt_instance_list){0};
            return;
        }
        JLT_PUSH(rt, call->targets, target);
    }
}

static const jlt_type *infer_primitive(frame *f, const jlt_instr *call, jlt_result_rule *rule) {
    jlt_value folded = jlt_code_fold(f->c, call);
    if (folded.type)
        return folded.type;
    jlt_known *known = jlt_heap_alloc(f->c->rt, call->args.count * sizeof *known);
    for (size_t i = 0; i < call->args.count; i++) {
        const jlt_instr *arg = call->args.items[i];
        known[i] = (jlt_known){arg->type, arg->op == JLT_OP_CONSTANT ? &arg->value : NULL};
    }
    return rule(f->c->rt, known, call->args.count);
}

static const jlt_type *infer_call(frame *f, jlt_instr *call) {
    jlt_runtime *rt = f->c->rt;
    /* What follows the call has been inferred for any result, so it must not gain targets now. */
    if (call->type == rt->types.any && !call->targets.count)
        return rt->types.any;
    const jlt_type **types = jlt_heap_alloc(rt, call->args.count * sizeof(jlt_type *));
    for (size_t i = 0; i < call->args.count; i++)
        types[i] = call->args.items[i]->type;
    call->targets = (jlt_instance_list){0};
    if (!jlt_type_is_concrete(types[0]))
        return rt->types.any;
    if (jlt_code_converts_nothing(f->c, call))
        return types[2];
    const jlt_function *function = jlt_function_of(f->c, types[0]);
    if (f->instance->method->module == &f->c->main)
        rt->place = call->place;
    const jlt_builtin *builtin = jlt_builtin_of(f->c, types[0], call->args.count);
    if (builtin || (function && function->intrinsic && !function->builtin))
        return infer_primitive(f, call, builtin ? builtin->result : function->intrinsic->result);

    find_targets(f, call, types);
    const jlt_type *result = call->targets.count ? rt->types.bottom : rt->types.any;
    for (size_t i = 0; i < call->targets.count; i++) {
        jlt_instance *target = call->targets.items[i]->body;
        if (!target->method) {
            result = target->target.entry ? rt->types.any : result;
            continue;
        }
        if (target->state == JLT_UNINFERRED)
            infer(f->c, target, f);
        if (target->state == JLT_INFERRING) {
            f->instance->recursive = true;
            if (target->lowest_reached < f->instance->lowest_reached)
                f->instance->lowest_reached = target->lowest_reached;
        }
        result = jlt_type_union(rt, result, target->result);
    }
    return result;
}

/* ---- Blocks -------------------------------------------------------------------------------- */

static void flow_into(frame *f, jlt_basic_block *block, const jlt_slot_state *slots) {
    size_t count = f->instance->code->slot_count;
    if (!block->entry) {
        block->entry = jlt_heap_copy(f->c->rt, slots, count * sizeof *slots);
        f->changed = true;
    }
    for (size_t i = 0; i < count; i++) {
        widen(f, &block->entry[i].type, slots[i].type);
        f->changed |= slots[i].maybe_unset && !block->entry[i].maybe_unset;
        block->entry[i].maybe_unset |= slots[i].maybe_unset;
    }
}

static const jlt_type *infer_instr(frame *f, jlt_instr *instr, jlt_slot_state *slots) {
    const jlt_types *t = &f->c->rt->types;
    jlt_instance *instance = f->instance;
    switch (instr->op) {
    case JLT_OP_CONSTANT:
        return instr->value.type;
    case JLT_OP_ARGUMENT:
        return instance->target.signature->params[instr->index];
    case JLT_OP_LOAD:
        instance->code->slot_checked[instr->index] |= slots[instr->index].maybe_unset;
        return slots[instr->index].type;
    case JLT_OP_GET_GLOBAL:
        return t->any;
    case JLT_OP_CALL:
        return infer_call(f, instr);
    case JLT_OP_NARROW:
        return jlt_type_narrow(f->c->rt, instr->args.items[0]->type, instr->test, instr->index);
    case JLT_OP_STORE:
    case JLT_OP_CLEAR:
    case JLT_OP_SET_GLOBAL:
        jlt_code_track_slots(f->c, instance->code, instr, slots);
        break;
    case JLT_OP_BRANCH:
        if (!jlt_type_is_sub(f->c->rt, t->boolean, instr->args.items[0]->type))
            return t->bottom;
        flow_into(f, instr->next[1], slots);
        __attribute__((fallthrough));
    case JLT_OP_JUMP:
        flow_into(f, instr->next[0], slots);
        break;
    case JLT_OP_RETURN:
        widen(f, &instance->result, instr->args.items[0]->type);
        break;
    }
    return t->nothing;
}

/* A helper is part of whichever instance first needs it, so that one pays. */
static jlt_subject payer(jlt_compiler *c, jlt_instance *instance) {
    return instance->method->is_helper ? JLT_NO_SUBJECT : jlt_instance_subject(c, instance);
}

/* Goes over the blocks until nothing changes. Returns whether anything did. */
static bool sweep(jlt_compiler *c, jlt_instance *instance, const frame *caller) {
    JL_TIMING_ON(INFERENCE, infer, payer(c, instance));
    frame f = {c, instance, caller, caller ? caller->depth + 1 : 0, false};
    jlt_code *code = instance->code;
    size_t size = code->slot_count * sizeof(jlt_slot_state);
    jlt_slot_state *slots = jlt_heap_alloc(c->rt, size);
    bool changed = false;
    do {
        f.changed = false;
        for (size_t b = 0; b < code->blocks.count; b++) {
            const jlt_basic_block *block = code->blocks.items[b];
            if (!block->entry)
                continue;
            memcpy(slots, block->entry, size);
            for (size_t i = 0; i < block->instrs.count; i++) {
                jlt_instr *instr = block->instrs.items[i];
                widen(&f, &instr->type, infer_instr(&f, instr, slots));
                if (instr->type == c->rt->types.bottom)
                    break;
            }
        }
        changed |= f.changed;
    } while (f.changed && code->has_loop);
    return changed;
}

/* ---- Instances ----------------------------------------------------------------------------- */

/* Records what the call depends on, and returns its cost. */
static size_t settle_call(jlt_compiler *c, jlt_instance *caller, const jlt_instr *call) {
    const jlt_function *function = jlt_function_of(c, call->args.items[0]->type);
    bool is_cheap = call->type == c->rt->types.bottom || call->unexecuted ||
                    (function && function->intrinsic) || jlt_code_converts_nothing(c, call) ||
                    (function && function->builtin && function->builtin->is_pure);
    if (!call->targets.count)
        return is_cheap ? 1 : CALL_COST;
    size_t cost = 0;
    for (size_t i = 0; i < call->targets.count; i++) {
        jlt_instance *target = call->targets.items[i];
        jlt_instance_list *callers = &target->callers;
        if (!callers->count || callers->items[callers->count - 1] != caller)
            JLT_PUSH(c->rt, *callers, caller);
        cost += target->body->linkage == JLT_CALL_SLOT ? CALL_COST : target->body->cost;
    }
    return call->unexecuted ? 0 : cost;
}

static void settle(jlt_compiler *c, jlt_instance *instance) {
    const jlt_code *code = instance->code;
    bool helper = instance->method->is_helper;
    instance->state = JLT_INFERRED;
    instance->cost = (helper ? 0U : 1U) + (code->has_loop ? 2U * CALL_COST : 0U);
    for (size_t b = 0; b < code->blocks.count; b++) {
        const jlt_basic_block *block = code->blocks.items[b];
        for (size_t i = 0; block->entry && i < block->instrs.count; i++)
            if (block->instrs.items[i]->op == JLT_OP_CALL)
                instance->cost += settle_call(c, instance, block->instrs.items[i]);
    }
    jlt_inlining wish = instance->method->inlining;
    if (instance->recursive || wish == JLT_INLINE_NEVER || instance->cost > MAX_FORCED_COST)
        instance->linkage = JLT_CALL_SLOT;
    else if (helper)
        instance->linkage = JLT_CALL_EXPAND;
    else if (instance->cost <= MAX_INLINED_COST || wish == JLT_INLINE_ALWAYS)
        instance->linkage = JLT_CALL_COPY;
}

static void prepare(jlt_compiler *c, jlt_instance *instance) {
    jlt_runtime *rt = c->rt;
    jlt_code *code =
        jlt_code_lower(c, instance->method, instance->target.signature, payer(c, instance));
    if (code->blocks.count * code->slot_count > MAX_SLOT_STATES)
        jlt_runtime_refuse(rt, &instance->method->place,
                           "code with %zu variables and %zu blocks; their product may be %d",
                           code->slot_count, code->blocks.count, MAX_SLOT_STATES);
    code->slot_checked = jlt_heap_alloc(rt, code->slot_count);
    jlt_slot_state *slots = jlt_heap_alloc(rt, code->slot_count * sizeof *slots);
    jlt_code_track_slots(c, code, &(jlt_instr){.op = JLT_OP_CLEAR}, slots);
    code->blocks.items[0]->entry = slots;
    instance->code = code;
    instance->result = rt->types.bottom;
    instance->state = JLT_INFERRING;
    instance->pending_index = instance->lowest_reached = c->pending.count;
    JLT_PUSH(rt, c->pending, instance);
}

static void infer(jlt_compiler *c, jlt_instance *instance, const frame *caller) {
    jlt_runtime_check_stack(c->rt);
    prepare(c, instance);
    sweep(c, instance, caller);
    size_t first = instance->pending_index;
    for (bool changed = instance->recursive; changed && instance->lowest_reached == first;) {
        changed = false;
        for (size_t i = c->pending.count; i-- > first;) {
            jlt_instance *member = c->pending.items[i];
            changed |= sweep(c, member, caller);
            if (member->lowest_reached < instance->lowest_reached)
                instance->lowest_reached = member->lowest_reached;
        }
    }
    if (instance->lowest_reached < first)
        return;
    while (c->pending.count > first)
        settle(c, c->pending.items[--c->pending.count]);
}

void jlt_instance_infer(jlt_compiler *c, jlt_instance *instance) {
    const jlt_place *place = c->rt->place;
    if (instance->state == JLT_UNINFERRED)
        infer(c, instance, NULL);
    c->rt->place = place;
}
