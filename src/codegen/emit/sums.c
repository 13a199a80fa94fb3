/* The intrinsics with which the prelude asks how Julia would add up the terms of sum(f, a). */
#include "codegen/emit/emitter.h"

#include <llvm-c/Transforms/PassBuilder.h>

static const char placeholder[] = "summand";

/*
 * __factors(f(x), typeof(a)) is (p, q, sums): the term is p * q, which Julia fuses with the
 * addition into one of that many running sums. With 0, that is not known. The call must be the
 * whole body of an instance whose last argument is x.
 */
static JLT_RESULT(gives_factors) {
    return jlt_type_tuple(rt, (const jlt_type *[]){args[1].type, args[1].type, rt->types.int64}, 3);
}

static bool advises_on_calls(const jlt_node *node) {
    for (size_t i = 0; i < node->children.count; i++)
        if (advises_on_calls(jlt_node_child(node, i)))
            return true;
    return node->inlining != JLT_INLINE_AUTO && node->kind != JLT_NODE_LITERAL;
}

/*
 * Is the program's code that the call runs short, stable, and without loops, errors or advice on
 * inlining? Julia's inference and inliner treat any other in ways that our code does not show.
 */
static bool is_plain(const jlt_compiler *c, const jlt_instr *call) {
    const jlt_instance *callee = call->targets.count ? call->targets.items[0]->body : NULL;
    if (!jlt_type_is_concrete(call->type))
        return false;
    if (!callee || !callee->method || callee->method->module == &c->base)
        return true;
    if (callee->linkage == JLT_CALL_SLOT || callee->code->has_loop ||
        (callee->method->body && advises_on_calls(callee->method->body)))
        return false;
    for (size_t b = 0; b < callee->code->blocks.count; b++) {
        const jlt_basic_block *block = callee->code->blocks.items[b];
        for (size_t i = 0; block->entry && i < block->instrs.count; i++) {
            const jlt_instr *instr = block->instrs.items[i];
            if (instr->op == JLT_OP_CALL ? !is_plain(c, instr) : !jlt_type_is_concrete(instr->type))
                return false;
        }
    }
    return true;
}

JLT_EMITTER(factors) {
    LLVMValueRef term = args[1].value;
    LLVMTypeRef result = jlt_emit_type(e, call->type), param = LLVMTypeOf(term);
    LLVMValueRef stub =
        LLVMAddFunction(e->module, placeholder, LLVMFunctionType(result, &param, 1, false));
    e->is_summand_plain = is_plain(e->c, call->args.items[1]);
    e->summed = args[2].type->params[0];
    return (jlt_operand){call->type, jlt_emit_call_address(e, stub, result, &term, 1)};
}

/* Gives the call of the placeholder, or NULL if it cannot be reached. */
static LLVMValueRef simplify(LLVMModuleRef module) {
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMConsumeError(
        LLVMRunPasses(module,
                      "always-inline,function(sroa,simplifycfg,instcombine<no-verify-fixpoint>,"
                      "simplifycfg,early-cse,instcombine<no-verify-fixpoint>,simplifycfg)",
                      NULL, options));
    LLVMDisposePassBuilderOptions(options);
    LLVMValueRef stub = LLVMGetNamedFunction(module, placeholder);
    return stub && LLVMGetFirstUse(stub) ? LLVMGetUser(LLVMGetFirstUse(stub)) : NULL;
}

int jlt_emit_judge_sum(jlt_emitter *e) {
    JL_TIMING(CODEGEN, judge_sum);
    LLVMModuleRef copy = LLVMCloneModule(e->module);
    LLVMValueRef use = simplify(copy);
    int verdict = use ? jlt_summand_judge(e->rt, use, e->summed, e->is_summand_plain) : 0;
    LLVMDisposeModule(copy);
    return verdict;
}

void jlt_emit_factors(jlt_emitter *e, int verdict) {
    LLVMValueRef use = simplify(e->module);
    if (!use)
        return;
    LLVMValueRef term = LLVMGetOperand(use, 0), result = LLVMGetPoison(LLVMTypeOf(use));
    bool is_fused = verdict < 0 && LLVMGetInstructionOpcode(term) == LLVMFMul;
    LLVMValueRef parts[] = {is_fused ? LLVMGetOperand(term, 0) : term,
                            is_fused ? LLVMGetOperand(term, 1) : LLVMConstReal(LLVMTypeOf(term), 1),
                            jlt_emit_int(e, is_fused      ? -verdict
                                            : verdict < 0 ? 0
                                                          : verdict)};
    LLVMPositionBuilderBefore(e->builder, use);
    for (unsigned i = 0; i < 3; i++)
        result = LLVMBuildInsertValue(e->builder, result, parts[i], i, "");
    LLVMReplaceAllUsesWith(use, result);
    LLVMInstructionEraseFromParent(use);
}

/* __dispatches(f(x)): does `f` hand a global of no known type to Base? Julia then boxes each term.
 */
JLT_EMITTER(dispatches) {
    const jlt_instance_list *targets = &call->args.items[1]->targets;
    const jlt_code *code = targets->count == 1 ? targets->items[0]->body->code : NULL;
    bool found = false;
    for (size_t i = 0; code && i < code->blocks.items[0]->instrs.count; i++) {
        const jlt_instr *instr = code->blocks.items[0]->instrs.items[i];
        const jlt_function *callee = instr->op == JLT_OP_CALL && instr->type == e->rt->types.any
                                         ? jlt_function_of(e->c, instr->args.items[0]->type)
                                         : NULL;
        for (size_t k = 1; callee && callee->module == &e->c->base && k < instr->args.count; k++)
            found |= instr->args.items[k]->op == JLT_OP_GET_GLOBAL;
    }
    return jlt_emit_bool(e, LLVMConstInt(LLVMInt1TypeInContext(e->context), found, false));
}

const jlt_intrinsic jlt_sum_intrinsics[] = {
    {"__factors", gives_factors, factors, {0}, NULL},
    {"__dispatches", jlt_gives_bool, dispatches, {0}, NULL},
    {0},
};
