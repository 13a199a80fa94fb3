/*
 * A small JIT on LLVM-C. It compiles one instance of power(x, n) for each exponent, and gets the
 * time of every pass on every instance from the two jlt_llvm_ calls.
 *
 *     JL_TIMING_CSV=jit.csv ./jit
 *     JL_TIMING_PROFILE=jit.jlt ./jit && jlt report jit.jlt
 */
#include <jl_timing_llvm.h>

#include <inttypes.h>
#include <llvm-c/Core.h>
#include <llvm-c/LLJIT.h>

typedef int64_t power_function(int64_t x);

static LLVMTargetMachineRef machine;
static LLVMOrcLLJITRef jit;

_Noreturn static void die(const char *message) {
    fprintf(stderr, "jit: %s\n", message);
    exit(1);
}

static void check(LLVMErrorRef error) {
    if (error)
        die(LLVMGetErrorMessage(error));
}

static void set_up(void) {
    JL_TIMING(LLVM_INIT, targets);
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    check(LLVMOrcCreateLLJIT(&jit, NULL));
    const char *triple = LLVMOrcLLJITGetTripleString(jit);
    LLVMTargetRef target;
    char *message;
    if (LLVMGetTargetFromTriple(triple, &target, &message))
        die(message);
    machine = LLVMCreateTargetMachine(target, triple, "", "", LLVMCodeGenLevelDefault, LLVMRelocPIC,
                                      LLVMCodeModelDefault);
}

static LLVMModuleRef generate(LLVMContextRef context, const char *name, int exponent) {
    JL_TIMING(CODEGEN, generate);
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext(name, context);
    LLVMSetTarget(module, LLVMOrcLLJITGetTripleString(jit));
    LLVMSetDataLayout(module, LLVMOrcLLJITGetDataLayoutStr(jit));
    LLVMTypeRef i64 = LLVMInt64TypeInContext(context);
    LLVMValueRef function = LLVMAddFunction(module, name, LLVMFunctionType(i64, &i64, 1, false));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, function, "entry"));
    LLVMValueRef product = LLVMConstInt(i64, 1, false);
    for (int i = 0; i < exponent; i++)
        product = LLVMBuildMul(builder, product, LLVMGetParam(function, 0), "");
    LLVMBuildRet(builder, product);
    LLVMDisposeBuilder(builder);
    return module;
}

/* Without timing, these are LLVMRunPasses and LLVMTargetMachineEmitToMemoryBuffer. */
static LLVMMemoryBufferRef optimise_and_emit(jlt_subject subject, LLVMModuleRef module) {
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    check(jlt_llvm_run_passes_as(subject, module, "default<O2>", machine, options));
    LLVMDisposePassBuilderOptions(options);
    LLVMMemoryBufferRef object;
    char *message;
    if (jlt_llvm_emit_to_memory_buffer_as(subject, machine, module, LLVMObjectFile, &message,
                                          &object))
        die(message);
    return object;
}

static power_function *link_object(LLVMMemoryBufferRef object, const char *name) {
    JL_TIMING(LLVM_LINK, link);
    check(LLVMOrcLLJITAddObjectFile(jit, LLVMOrcLLJITGetMainJITDylib(jit), object));
    LLVMOrcExecutorAddress address;
    check(LLVMOrcLLJITLookup(jit, &address, name));
    return (power_function *)address;
}

static power_function *compile(int exponent) {
    char name[32];
    snprintf(name, sizeof name, "power<%d>", exponent);
    jlt_subject subject = jlt_subject_intern(name, "power", __FILE__, __LINE__);
    JL_TIMING_ON(COMPILE, compile, subject);
    jlt_compile_set_cause(subject, JLT_REASON_FIRST_CALL, NULL, JLT_NO_SUBJECT, NULL, 0);

    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = generate(context, name, exponent);
    LLVMMemoryBufferRef object = optimise_and_emit(subject, module);
    LLVMDisposeModule(module);
    LLVMContextDispose(context);
    return link_object(object, name);
}

int main(void) {
    set_up();
    for (int exponent = 2; exponent <= 32; exponent *= 4)
        printf("3^%d = %" PRId64 "\n", exponent, compile(exponent)(3));
    LLVMDisposeTargetMachine(machine);
    check(LLVMOrcDisposeLLJIT(jit));
    return 0;
}
