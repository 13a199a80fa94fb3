/*
 * How Julia rounds sum(f, a). Its LLVM may keep several running sums, in vectors, and may fuse a
 * product that ends `f` with the addition. This file tells which from the simplified code of `f`,
 * and says that it cannot tell wherever the choice is a close one.
 */
#include "codegen/emit/emitter.h"
#include "runtime/math.h"

enum {
    UNKNOWN,
    IN_ORDER,
    WAYS = 4,            /* vectors of running sums, if the registers suffice */
    SURELY_INLINED = 70, /* Julia inlines up to a cost of 100, before it simplifies */
    MAX_INSTRUCTIONS = 400,
};

typedef struct step {
    LLVMValueRef value;
    bool varies; /* with the element */
    bool counts; /* towards the term */
} step;

typedef struct summand {
    jlt_runtime *rt;
    const jlt_type *source;
    LLVMValueRef use, term;
    JLT_LIST(step) steps; /* the element, and then each instruction */
} summand;

static bool is_op(LLVMValueRef value, LLVMOpcode opcode) {
    return LLVMGetInstructionOpcode(value) == opcode;
}

static step *step_of(const summand *s, LLVMValueRef value) {
    for (size_t i = 0; i < s->steps.count; i++)
        if (s->steps.items[i].value == value)
            return &s->steps.items[i];
    return NULL;
}

static bool varies(const summand *s, LLVMValueRef value) {
    const step *found = step_of(s, value);
    return found && found->varies;
}

static void trace(const summand *s) {
    for (bool changed = true; changed;) {
        changed = false;
        for (step *user = s->steps.items + 1; user < s->steps.items + s->steps.count; user++)
            for (int i = 0; i < LLVMGetNumOperands(user->value); i++) {
                step *used = step_of(s, LLVMGetOperand(user->value, (unsigned)i));
                if (!used)
                    continue;
                changed |= used->varies > user->varies || user->counts > used->counts;
                user->varies |= used->varies;
                used->counts |= user->counts;
            }
    }
}

/* ---- What one instruction means in Julia --------------------------------------------------- */

static void *address_in(LLVMValueRef pointer) {
    return LLVMIsAConstantExpr(pointer) && LLVMGetConstOpcode(pointer) == LLVMIntToPtr
               ? (void *)(uintptr_t)LLVMConstIntGetZExtValue(LLVMGetOperand(pointer, 0))
               : NULL;
}

static bool is_zero_or_one(LLVMValueRef value) {
    LLVMBool is_inexact;
    double x = LLVMIsAConstantFP(value) ? LLVMConstRealGetDouble(value, &is_inexact) : 2;
    return LLVMIsAConstantInt(value)
               ? LLVMIsNull(value) || value == LLVMConstInt(LLVMTypeOf(value), 1, false)
               : x == 0 || x == 1;
}

/* Julia works out a power with a 0 or a 1 in it itself, and calls on constants, which may give
 * those. */
static bool may_vanish(LLVMValueRef call) {
    unsigned count =
        is_op(call, LLVMCall) && !LLVMIsAIntrinsicInst(call) ? LLVMGetNumArgOperands(call) : 0;
    LLVMValueRef last = count > 1 ? LLVMGetOperand(call, count - 1) : NULL;
    return last && (is_zero_or_one(last) || is_zero_or_one(LLVMGetOperand(call, 0)) ||
                    (is_op(last, LLVMCall) && LLVMIsConstant(LLVMGetOperand(last, 0))));
}

/* Is it a call that Julia never inlines? */
static bool stays_a_call(LLVMValueRef call) {
    static const void *const functions[] = {jlt_math_sin,  jlt_math_sinf, jlt_math_cos,
                                            jlt_math_cosf, jlt_math_exp,  jlt_math_log,
                                            jlt_math_logf, jlt_math_pow,  jlt_math_pow_int};
    if (!is_op(call, LLVMCall))
        return false;
    LLVMValueRef code = LLVMGetCalledValue(call);
    const char *slot = is_op(code, LLVMLoad) ? address_in(LLVMGetOperand(code, 0)) : NULL;
    if (slot) {
        const jlt_instance *callee = (const void *)(slot - offsetof(jlt_instance, native));
        return strcmp(callee->method->name, "Base.__checked_power") == 0;
    }
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
        if (address_in(code) == functions[i])
            return true;
    return false;
}

static bool raises(LLVMBasicBlockRef block) {
    return is_op(LLVMGetBasicBlockTerminator(block), LLVMUnreachable);
}

static bool is_check(LLVMValueRef branch) {
    return is_op(branch, LLVMBr) && LLVMIsConditional(branch) &&
           (raises(LLVMGetSuccessor(branch, 0)) || raises(LLVMGetSuccessor(branch, 1)));
}

static bool is_intrinsic(LLVMValueRef value, const char *name) {
    return LLVMIsAIntrinsicInst(value) && LLVMGetIntrinsicID(LLVMGetCalledValue(value)) ==
                                              LLVMLookupIntrinsicID(name, strlen(name));
}

static bool is_about_the_frame(LLVMValueRef value) {
    return is_op(value, LLVMAlloca) || (is_op(value, LLVMStore) && LLVMGetVolatile(value)) ||
           is_intrinsic(value, "llvm.lifetime.start") || is_intrinsic(value, "llvm.lifetime.end");
}

/* At least what Julia's inliner charges for it. */
static size_t cost_of(LLVMValueRef value) {
    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMFMul:
        return 8;
    case LLVMFDiv:
        return 10;
    case LLVMCall:
        if (address_in(LLVMGetCalledValue(value)) == jlt_math_pow_int &&
            !LLVMIsConstant(LLVMGetOperand(value, 1)))
            return SURELY_INLINED + 1;
        return is_intrinsic(value, "llvm.fabs")                     ? 2
               : LLVMIsAIntrinsicInst(value) || stays_a_call(value) ? 20
                                                                    : SURELY_INLINED + 1;
    case LLVMSDiv:
    case LLVMUDiv:
    case LLVMSRem:
    case LLVMURem:
    case LLVMFRem:
    case LLVMFPToSI:
    case LLVMFPToUI:
        return 40;
    case LLVMExtractValue:
    case LLVMInsertValue:
    case LLVMGetElementPtr:
    case LLVMBr:
    case LLVMRet:
        return 0;
    default:
        return 3;
    }
}

static bool has_vector_form(LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMOpcode code = LLVMGetInstructionOpcode(value);
    if (LLVMGetTypeKind(type) == LLVMDoubleTypeKind)
        return code == LLVMFAdd || code == LLVMFSub || code == LLVMFMul || code == LLVMFDiv ||
               code == LLVMFNeg || code == LLVMSelect || code == LLVMSIToFP ||
               is_intrinsic(value, "llvm.fabs") || is_intrinsic(value, "llvm.sqrt") ||
               is_intrinsic(value, "llvm.minimum") || is_intrinsic(value, "llvm.maximum");
    return code == LLVMFCmp || ((code == LLVMAdd || code == LLVMSub || code == LLVMMul ||
                                 code == LLVMShl || code == LLVMOr) &&
                                LLVMGetIntTypeWidth(type) == 64);
}

/* ---- The verdict --------------------------------------------------------------------------- */

/* Julia checks that each such element is set. It may store a union in place, unlike us. */
static bool holds_a_reference(jlt_runtime *rt, const jlt_type *type) {
    const jlt_shape *shape = type->layout == JLT_LAYOUT_STRUCT ? jlt_type_shape(rt, type) : NULL;
    for (size_t i = 0; shape && i < shape->fields.count; i++)
        if (holds_a_reference(rt, shape->fields.items[i]))
            return true;
    return type->layout == JLT_LAYOUT_POINTER ||
           (type->layout == JLT_LAYOUT_BOXED && type->kind != JLT_TYPE_UNION);
}

/*
 * A loop with a call in it is not vectorised. Nor is one that an element can end, unless LLVM knows
 * the elements, as it does a range's. It may also decide a branch before the loop, and drop a side.
 */
static bool stays_in_order(const summand *s) {
    bool is_array = s->source->family == s->rt->types.array->family, has_call = false;
    bool has_check = false, has_branch = false;
    for (const step *at = s->steps.items + 1; at < s->steps.items + s->steps.count; at++) {
        bool forks = LLVMIsATerminatorInst(at->value) && LLVMGetNumSuccessors(at->value) > 1;
        if (forks && !is_check(at->value) && !(is_array && at->varies))
            return false;
        has_branch |= (forks && !is_check(at->value)) || is_op(at->value, LLVMSelect);
        has_check |= is_check(at->value) && at->varies;
        has_call |= at->varies && at->counts && stays_a_call(at->value);
    }
    return has_call || (is_array && has_check && !has_branch);
}

/* Does an instruction after `at` that is in the loop use the value? */
static bool is_used_after(const summand *s, LLVMValueRef value, const step *at) {
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
        const step *user = step_of(s, LLVMGetUser(use));
        if (user && user > at && user->varies)
            return true;
    }
    return false;
}

/* Our LLVM may drop the check of a root's sign because of a comparison, where Julia's keeps it. */
static bool has_guarded_root(const summand *s) {
    bool has_root = false, compares = false;
    for (const step *at = s->steps.items + 1; at < s->steps.items + s->steps.count; at++) {
        has_root |= is_intrinsic(at->value, "llvm.sqrt");
        compares |= is_op(at->value, LLVMFCmp) || is_intrinsic(at->value, "llvm.minimum") ||
                    is_intrinsic(at->value, "llvm.maximum");
    }
    return has_root && compares;
}

/* With arithmetic on the fields, LLVM's choice differs from one model of CPU to the next. */
static bool reads_one_field(const summand *s) {
    for (const step *at = s->steps.items + 1; at->value != s->use; at++)
        if (!is_op(at->value, LLVMExtractValue) || !at->varies)
            return false;
    return !jlt_type_has_pointers(s->rt, s->source->params[0]);
}

/* LLVM keeps as many vectors of sums as it can give registers to, so count those of one. */
static bool is_vectorised(const summand *s) {
    const jlt_types *t = &s->rt->types;
    const jlt_type *element = s->source->params[0];
    bool is_array = s->source->family == t->array->family;
    size_t registers = (size_t)jlt_math_vector_registers();
    if (!registers || LLVMGetTypeKind(LLVMTypeOf(s->term)) != LLVMDoubleTypeKind)
        return false;
    if (element != t->int64 && !(is_array && element == t->float64))
        return is_array && element->layout == JLT_LAYOUT_STRUCT && reads_one_field(s);
    /* Without AVX-512, the product that gives a stepped range's element takes several registers. */
    if (registers < 32 && !is_array && strcmp(s->source->family->name, "UnitRange") != 0)
        return false;
    /* The loop itself holds some values, more of them for a range. */
    size_t shared = is_array ? 3 : 6, most = 1;
    for (const step *at = s->steps.items; at->value != s->use; at++) {
        if (at > s->steps.items && !has_vector_form(at->value) &&
            !(is_op(at->value, LLVMExtractValue) && !at->varies))
            return false;
        shared += !at->varies && is_used_after(s, at->value, s->steps.items);
        size_t live = 0;
        for (const step *made = s->steps.items; made <= at; made++)
            live += made->varies &&
                    (is_used_after(s, made->value, at) || (made == s->steps.items && !is_array));
        most = live > most ? live : most;
    }
    return shared + WAYS * most <= registers && !has_guarded_root(s);
}

static bool is_choice(LLVMValueRef value) {
    return is_op(value, LLVMSelect) || is_op(value, LLVMPHI);
}

static bool is_scaling(LLVMValueRef value) {
    return is_op(value, LLVMFMul) && LLVMIsConstant(LLVMGetOperand(value, 1));
}

static bool are_alike(LLVMValueRef a, LLVMValueRef b) {
    bool both_add =
        (is_op(a, LLVMFAdd) || is_op(a, LLVMFSub)) && (is_op(b, LLVMFAdd) || is_op(b, LLVMFSub));
    return a != b && LLVMIsAInstruction(a) && (both_add || is_op(b, LLVMGetInstructionOpcode(a)));
}

/*
 * LLVM may work out two like factors side by side in one vector, and then does not fuse their
 * product. That pays for a division or a root, and for two levels of cheaper steps.
 */
static bool has_twin_factors(LLVMValueRef product) {
    LLVMValueRef a = LLVMGetOperand(product, 0), b = LLVMGetOperand(product, 1);
    if (!are_alike(a, b) || is_op(a, LLVMLoad) || is_op(a, LLVMExtractValue) || stays_a_call(a) ||
        stays_a_call(b))
        return false;
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(a); i++)
        for (unsigned j = 0; j < (unsigned)LLVMGetNumOperands(b); j++)
            if (are_alike(LLVMGetOperand(a, i), LLVMGetOperand(b, j)))
                return true;
    return is_op(a, LLVMFDiv) || is_op(a, LLVMCall);
}

/* LLVM moves signs, choices and constants across a product, each version in its own way. */
static bool is_last_step_sure(LLVMValueRef term) {
    bool is_product = is_op(term, LLVMFMul);
    if (!is_product && !is_choice(term) && !is_op(term, LLVMFNeg))
        return !is_op(term, LLVMCall) || LLVMIsAIntrinsicInst(term) || stays_a_call(term);
    if (is_scaling(term) && is_scaling(LLVMGetOperand(term, 0)))
        return false;
    if (is_product && has_twin_factors(term))
        return false;
    size_t products = 0, computed = 0;
    for (unsigned i = is_op(term, LLVMSelect); i < (unsigned)LLVMGetNumOperands(term); i++) {
        LLVMValueRef part = LLVMGetOperand(term, i);
        if (is_choice(part) || is_op(part, LLVMFNeg) ||
            (!is_product &&
             (is_op(part, LLVMFMul) ? has_twin_factors(part) : !is_last_step_sure(part))))
            return false;
        products += is_op(part, LLVMFMul);
        computed += !LLVMIsConstant(part);
    }
    return is_product || !products || (is_choice(term) && computed == 1);
}

int jlt_summand_judge(jlt_runtime *rt, LLVMValueRef use, const jlt_type *source, bool is_plain) {
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(use));
    summand s = {rt, source, use, LLVMGetOperand(use, 0), {0}};
    JLT_PUSH(rt, s.steps, {LLVMGetLastParam(function), true, false});
    size_t cost = 0;
    for (LLVMBasicBlockRef b = LLVMGetFirstBasicBlock(function); b; b = LLVMGetNextBasicBlock(b))
        for (LLVMValueRef i = LLVMGetFirstInstruction(b); i && !raises(b);
             i = LLVMGetNextInstruction(i)) {
            if (is_about_the_frame(i))
                continue;
            if (may_vanish(i))
                return UNKNOWN;
            JLT_PUSH(rt, s.steps, {i, false, i == s.term});
            cost += i == use ? 0 : cost_of(i);
        }
    if (s.steps.count > MAX_INSTRUCTIONS || !is_last_step_sure(s.term))
        return UNKNOWN;
    trace(&s);
    bool is_product = is_op(s.term, LLVMFMul);
    if (is_product &&
        (!is_plain || cost > SURELY_INLINED || !jlt_type_is_concrete(source->params[0]) ||
         !varies(&s, s.term) || LLVMGetNextUse(LLVMGetFirstUse(s.term))))
        return UNKNOWN;
    int sums = holds_a_reference(rt, source->params[0])                 ? IN_ORDER
               : !is_plain || source->params[0]->kind == JLT_TYPE_UNION ? UNKNOWN
               : stays_in_order(&s)                                     ? IN_ORDER
               : cost <= SURELY_INLINED && is_vectorised(&s)
                   ? WAYS * jlt_math_vector_size() / (int)sizeof(double)
                   : UNKNOWN;
    return is_product ? -sums : sums;
}
