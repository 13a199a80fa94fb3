/*
 * The blocks of one instance. A slot has an alloca for each layout that it takes, and moves between
 * them on the edges where its type widens. So a variable is boxed only where it is unstable.
 */
#include "codegen/emit/emitter.h"

#include <llvm-c/DebugInfo.h>

typedef struct slot {
    JLT_LIST(LLVMValueRef) homes;
    LLVMValueRef is_set; /* only if it may be read while unset */
} slot;

typedef struct body {
    jlt_emitter *e;
    const jlt_code *code;
    const jlt_operand *args;
    jlt_operand *values;       /* by instruction */
    LLVMBasicBlockRef *blocks; /* by block */
    slot *slots;
    jlt_slot_state *state; /* at the instruction that is being emitted */
    size_t *struct_stores; /* by block: the emitter's count at its start */
    size_t block;          /* that is being emitted */
} body;

static LLVMValueRef home(body *b, size_t index, const jlt_type *type) {
    slot *s = &b->slots[index];
    LLVMTypeRef held = jlt_emit_type(b->e, type);
    for (size_t i = 0; i < s->homes.count; i++)
        if (LLVMGetAllocatedType(s->homes.items[i]) == held)
            return s->homes.items[i];
    JLT_PUSH(b->e->rt, s->homes, LLVMBuildAlloca(b->e->prologue, held, ""));
    return s->homes.items[s->homes.count - 1];
}

static jlt_operand read_slot(body *b, size_t index) {
    const jlt_type *type = b->state[index].type;
    return (jlt_operand){
        type, LLVMBuildLoad2(b->e->builder, jlt_emit_type(b->e, type), home(b, index, type), "")};
}

static void mark_slots(body *b, size_t from, size_t to, bool is_set) {
    for (size_t i = from; i < to; i++)
        if (b->slots[i].is_set)
            LLVMBuildStore(b->e->builder, LLVMConstInt(b->e->i8, is_set, false),
                           b->slots[i].is_set);
}

static jlt_operand emit_load(body *b, const jlt_instr *instr) {
    jlt_emitter *e = b->e;
    if (b->state[instr->index].maybe_unset) {
        LLVMValueRef is_set = LLVMBuildLoad2(e->builder, e->i8, b->slots[instr->index].is_set, "");
        jlt_emit_check(e, LLVMBuildIsNull(e->builder, is_set, ""), jlt_local_undefined, e->c,
                       jlt_emit_address(e, instr->name));
    }
    return b->state[instr->index].type == e->rt->types.bottom ? jlt_emit_unreachable(e)
                                                              : read_slot(b, instr->index);
}

/* The block to branch to for `to`: itself, or one that first boxes the slots that widen. */
static LLVMBasicBlockRef edge(body *b, const jlt_basic_block *to) {
    jlt_emitter *e = b->e;
    LLVMBasicBlockRef from = LLVMGetInsertBlock(e->builder), between = NULL;
    for (size_t i = 0; i < b->code->slot_count; i++) {
        const jlt_type *wider = to->entry[i].type;
        if (!jlt_type_is_concrete(b->state[i].type) || jlt_type_is_concrete(wider))
            continue;
        if (!between) {
            between = jlt_emit_block(e);
            LLVMPositionBuilderAtEnd(e->builder, between);
        }
        LLVMBuildStore(e->builder, jlt_emit_as(e, read_slot(b, i), wider), home(b, i, wider));
    }
    if (!between)
        return b->blocks[to->id];
    LLVMBuildBr(e->builder, b->blocks[to->id]);
    LLVMPositionBuilderAtEnd(e->builder, from);
    return between;
}

/*
 * Vectorising a loop over structs means shuffling their fields, and stalls the scalar loads that
 * follow. On the short vectors that are usual, that loses more than it gains.
 */
static void keep_loop_scalar(jlt_emitter *e, LLVMValueRef back_edge) {
    static const char key[] = "llvm.loop.isvectorized";
    LLVMMetadataRef hint[] = {
        LLVMMDStringInContext2(e->context, key, sizeof key - 1),
        LLVMValueAsMetadata(LLVMConstInt(LLVMInt32TypeInContext(e->context), 1, false))};
    LLVMMetadataRef parts[] = {LLVMTemporaryMDNode(e->context, NULL, 0),
                               LLVMMDNodeInContext2(e->context, hint, 2)};
    LLVMMetadataRef loop = LLVMMDNodeInContext2(e->context, parts, 2);
    LLVMMetadataReplaceAllUsesWith(parts[0], loop);
    LLVMSetMetadata(back_edge, LLVMGetMDKindIDInContext(e->context, "llvm.loop", 9),
                    LLVMMetadataAsValue(e->context, loop));
}

static void end_with(body *b, const jlt_instr *instr, LLVMValueRef branch) {
    const jlt_basic_block *target = instr->next[instr->op == JLT_OP_BRANCH];
    if (target->id <= b->block && b->e->struct_stores > b->struct_stores[target->id])
        keep_loop_scalar(b->e, branch);
}

static void emit_branch(body *b, const jlt_instr *instr, jlt_operand condition) {
    jlt_emitter *e = b->e;
    const jlt_types *t = &e->rt->types;
    if (condition.type != t->boolean) {
        LLVMValueRef tag =
            LLVMBuildExtractValue(e->builder, jlt_emit_as(e, condition, t->any), 0, "");
        jlt_emit_check(e, LLVMBuildNot(e->builder, jlt_emit_has_type(e, condition, t->boolean), ""),
                       jlt_runtime_not_bool, e->rt, tag);
    }
    if (instr->type == t->bottom) {
        jlt_emit_unreachable(e);
        return;
    }
    LLVMValueRef truth = LLVMBuildIsNotNull(e->builder, jlt_emit_as(e, condition, t->boolean), "");
    LLVMBasicBlockRef yes = edge(b, instr->next[0]), no = edge(b, instr->next[1]);
    end_with(b, instr, LLVMBuildCondBr(e->builder, truth, yes, no));
}

static jlt_operand emit_get_global(jlt_emitter *e, const jlt_global *global) {
    LLVMValueRef boxed =
        LLVMBuildLoad2(e->builder, e->boxed, jlt_emit_address(e, &global->value), "");
    jlt_operand operand = {e->rt->types.any, boxed};
    jlt_emit_check(e, jlt_emit_has_type(e, operand, NULL), jlt_global_undefined, e->c,
                   jlt_emit_address(e, global));
    return operand;
}

/* Instructions with no value give an operand with no type. */
static jlt_operand emit_instr(body *b, const jlt_instr *instr) {
    jlt_emitter *e = b->e;
    jlt_operand *args = jlt_heap_alloc(e->rt, (instr->args.count + 1) * sizeof *args);
    for (size_t i = 0; i < instr->args.count; i++)
        args[i] = b->values[instr->args.items[i]->id];
    switch (instr->op) {
    case JLT_OP_CONSTANT:
        return jlt_emit_constant(e, instr->value);
    case JLT_OP_ARGUMENT:
        return b->args[instr->index];
    case JLT_OP_LOAD:
        return emit_load(b, instr);
    case JLT_OP_GET_GLOBAL:
        return emit_get_global(e, instr->global);
    case JLT_OP_CALL:
        return jlt_emit_call(e, instr, args);
    case JLT_OP_NARROW:
        return instr->type == e->rt->types.bottom ? jlt_emit_unreachable(e) : args[0];
    case JLT_OP_RETURN:
        return args[0];
    case JLT_OP_STORE:
        LLVMBuildStore(e->builder, args[0].value, home(b, instr->index, args[0].type));
        mark_slots(b, instr->index, instr->index + 1, true);
        break;
    case JLT_OP_CLEAR:
        mark_slots(b, instr->index, b->code->slot_count, false);
        break;
    case JLT_OP_SET_GLOBAL:
        LLVMBuildStore(e->builder, jlt_emit_as(e, args[0], e->rt->types.any),
                       jlt_emit_address(e, &instr->global->value));
        break;
    case JLT_OP_JUMP:
        end_with(b, instr, LLVMBuildBr(e->builder, edge(b, instr->next[0])));
        break;
    case JLT_OP_BRANCH:
        emit_branch(b, instr, args[0]);
        break;
    }
    jlt_code_track_slots(e->c, b->code, instr, b->state);
    return (jlt_operand){0};
}

/* Gives what the block returns, or Union{} if it ends in another way. */
static jlt_operand emit_block(body *b, const jlt_basic_block *block, const jlt_instance *instance) {
    jlt_emitter *e = b->e;
    b->block = block->id;
    b->struct_stores[block->id] = e->struct_stores;
    memcpy(b->state, block->entry, b->code->slot_count * sizeof *b->state);
    for (size_t i = 0; i < block->instrs.count; i++) {
        const jlt_instr *instr = block->instrs.items[i];
        if (instance->method->module != &e->c->base)
            e->place = instr->place;
        if (instance == e->owner) {
            e->owners_place = instr->place;
            jlt_emit_line(e, instr->place);
        }
        jlt_operand result = emit_instr(b, instr);
        if (instr->op == JLT_OP_RETURN || result.type == e->rt->types.bottom)
            return result;
        if (result.type)
            b->values[instr->id] = (jlt_operand){instr->type, jlt_emit_as(e, result, instr->type)};
    }
    return (jlt_operand){e->rt->types.bottom, NULL};
}

jlt_operand jlt_emit_body(jlt_emitter *e, const jlt_instance *instance, const jlt_operand *args) {
    const jlt_code *code = instance->code;
    body b = {e,
              code,
              args,
              jlt_heap_alloc(e->rt, code->instr_count * sizeof *b.values),
              jlt_heap_alloc(e->rt, code->blocks.count * sizeof(LLVMBasicBlockRef)),
              jlt_heap_alloc(e->rt, code->slot_count * sizeof *b.slots),
              jlt_heap_alloc(e->rt, code->slot_count * sizeof *b.state),
              jlt_heap_alloc(e->rt, code->blocks.count * sizeof *b.struct_stores),
              0};
    for (size_t i = 0; i < code->slot_count; i++)
        if (code->slot_checked[i])
            b.slots[i].is_set = LLVMBuildAlloca(e->prologue, e->i8, "");
    mark_slots(&b, 0, code->slot_count, false);
    if (code->blocks.count == 1)
        return emit_block(&b, code->blocks.items[0], instance);

    for (size_t i = 1; i < code->blocks.count; i++)
        if (code->blocks.items[i]->entry)
            b.blocks[i] = jlt_emit_block(e);
    jlt_merge exit = jlt_merge_begin(e, instance->result);
    for (size_t i = 0; i < code->blocks.count; i++) {
        if (b.blocks[i])
            LLVMPositionBuilderAtEnd(e->builder, b.blocks[i]);
        if (code->blocks.items[i]->entry)
            jlt_merge_add(e, &exit, emit_block(&b, code->blocks.items[i], instance));
    }
    return jlt_merge_end(e, &exit);
}
