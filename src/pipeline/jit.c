#include "pipeline/jit.h"

#include "pipeline/compile_facts.h"
#include "pipeline/jl_timing_llvm.h"
#include "pipeline/loaded_code.h"
#include "pipeline/machine.h"

#include <llvm-c/LLJIT.h>
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* ORC only links here. Its own compile layer would run the back end out of sight of the hooks. */
struct jlt_jit {
    LLVMContextRef context;
    LLVMTargetMachineRef machine;
    LLVMPassBuilderOptionsRef tuning;
    LLVMOrcLLJITRef linker;
    jlt_loaded_code *loaded;
    char *passes;
    jlt_zone verify, link;
    bool timed, is_warm;
    char *complaint; /* the first error that LLVM reported through a callback */
};

static void note_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *context) {
    jlt_jit *jit = context;
    if (jit->complaint || LLVMGetDiagInfoSeverity(diagnostic) != LLVMDSError)
        return;
    char *text = LLVMGetDiagInfoDescription(diagnostic);
    jlt_fail(&jit->complaint, "cannot compile: %s", text);
    LLVMDisposeMessage(text);
}

static void note_link_error(void *context, LLVMErrorRef error) {
    jlt_jit *jit = context;
    if (jit->complaint)
        LLVMConsumeError(error);
    else
        jlt_succeeded(error, "cannot link", &jit->complaint);
}

/* A callback's error is the cause, so it replaces that of the call which then failed. */
static bool no_complaint(jlt_jit *jit, bool succeeded, char **error) {
    if (!jit->complaint)
        return succeeded;
    if (!succeeded)
        free(*error);
    *error = jit->complaint;
    jit->complaint = NULL;
    return false;
}

static bool optimise(jlt_jit *jit, LLVMModuleRef module, jlt_subject subject, char **error) {
    LLVMErrorRef result =
        jit->timed ? jlt_llvm_run_passes_as(subject, module, jit->passes, jit->machine, jit->tuning)
                   : LLVMRunPasses(module, jit->passes, jit->machine, jit->tuning);
    return no_complaint(jit, jlt_succeeded(result, "bad pipeline", error), error);
}

static LLVMMemoryBufferRef emit(jlt_jit *jit, LLVMModuleRef module, jlt_subject subject,
                                char **error) {
    LLVMMemoryBufferRef object = NULL;
    char *cause = NULL;
    bool failed = jit->timed ? jlt_llvm_emit_to_memory_buffer_as(subject, jit->machine, module,
                                                                 LLVMObjectFile, &cause, &object)
                             : LLVMTargetMachineEmitToMemoryBuffer(jit->machine, module,
                                                                   LLVMObjectFile, &cause, &object);
    if (failed)
        jlt_fail(error, "cannot compile: %s", cause);
    LLVMDisposeMessage(cause);
    if (no_complaint(jit, !failed, error))
        return object;
    LLVMDisposeMemoryBuffer(object);
    return NULL;
}

static jlt_block begin(const jlt_jit *jit, jlt_zone zone, jlt_subject subject) {
#ifdef JL_TIMING_DISABLE
    (void)jit, (void)zone, (void)subject;
    return 0;
#else
    return jit->timed ? jlt_block_begin(zone, subject) : 0;
#endif
}

void *jlt_jit_lookup(jlt_jit *jit, const char *symbol, char **error) {
    LLVMOrcExecutorAddress address = 0;
    bool found =
        jlt_succeeded(LLVMOrcLLJITLookup(jit->linker, &address, symbol), "cannot link", error);
    return no_complaint(jit, found, error) ? (void *)(uintptr_t)address : NULL;
}

static void *load(jlt_jit *jit, LLVMMemoryBufferRef object, const char *symbol, jlt_subject subject,
                  char **error) {
    jlt_loaded_code *code = jit->is_warm ? jlt_loaded_code_create(object, jit->loaded) : NULL;
    jit->loaded = code ? code : jit->loaded;
    LLVMOrcJITDylibRef library = LLVMOrcLLJITGetMainJITDylib(jit->linker);
    if (!jlt_succeeded(LLVMOrcLLJITAddObjectFile(jit->linker, library, object), "cannot link",
                       error))
        return NULL;
    void *address = jlt_jit_lookup(jit, symbol, error);
    if (address && code)
        jlt_loaded_code_announce(code, symbol, address, subject);
    return address;
}

void *jlt_jit_compile(jlt_jit *jit, LLVMModuleRef module, const char *symbol, jlt_subject subject,
                      char **error) {
    jlt_block block = begin(jit, jit->verify, subject);
    bool valid = jlt_verify(module, error);
    jlt_block_end(block);

    /* The name may be the module's own. */
    char *wanted = valid ? strdup(symbol) : NULL;
    if (valid && !wanted)
        jlt_fail(error, "out of memory");
    LLVMMemoryBufferRef object = NULL;
    if (wanted && optimise(jit, module, subject, error))
        object = emit(jit, module, subject, error);
    LLVMDisposeModule(module);

    void *address = NULL;
    if (object) {
        block = begin(jit, jit->link, subject);
        address = load(jit, object, wanted, subject, error);
        jlt_block_end(block);
    }
    free(wanted);
    return address;
}

bool jlt_jit_define(jlt_jit *jit, const char *symbol, const void *address, char **error) {
    LLVMOrcCSymbolMapPair pair = {
        .Name = LLVMOrcLLJITMangleAndIntern(jit->linker, symbol),
        .Sym = {.Address = (uintptr_t)address,
                .Flags = {.GenericFlags = LLVMJITSymbolGenericFlagsExported}}};
    LLVMOrcMaterializationUnitRef unit = LLVMOrcAbsoluteSymbols(&pair, 1);
    LLVMErrorRef result = LLVMOrcJITDylibDefine(LLVMOrcLLJITGetMainJITDylib(jit->linker), unit);
    if (result)
        LLVMOrcDisposeMaterializationUnit(unit);
    return jlt_succeeded(result, "cannot define a symbol", error);
}

LLVMContextRef jlt_jit_context(const jlt_jit *jit) {
    return jit->context;
}

LLVMModuleRef jlt_jit_module_create(jlt_jit *jit, const char *name) {
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext(name, jit->context);
    jlt_machine_adopt(jit->machine, module);
    return module;
}

/* Compiles a counting loop that LLVM cannot remove. It also proves that the pipeline parses. */
static bool warm_up(jlt_jit *jit, char **error) {
    static const char name[] = "jlt.warm_up";
    LLVMModuleRef module = jlt_jit_module_create(jit, name);
    LLVMTypeRef integer = LLVMInt64TypeInContext(jit->context);
    LLVMTypeRef pointer = LLVMPointerTypeInContext(jit->context, 0);
    LLVMValueRef function =
        LLVMAddFunction(module, name, LLVMFunctionType(integer, &pointer, 1, false));
    LLVMBasicBlockRef entry = LLVMAppendBasicBlockInContext(jit->context, function, "");
    LLVMBasicBlockRef loop = LLVMAppendBasicBlockInContext(jit->context, function, "");
    LLVMBasicBlockRef done = LLVMAppendBasicBlockInContext(jit->context, function, "");
    LLVMValueRef zero = LLVMConstNull(integer), items = LLVMGetParam(function, 0);

    LLVMBuilderRef builder = LLVMCreateBuilderInContext(jit->context);
    LLVMPositionBuilderAtEnd(builder, entry);
    LLVMValueRef counter = LLVMBuildAlloca(builder, integer, "");
    LLVMBuildStore(builder, zero, counter);
    LLVMBuildBr(builder, loop);
    LLVMPositionBuilderAtEnd(builder, loop);
    LLVMValueRef index = LLVMBuildLoad2(builder, integer, counter, "");
    LLVMValueRef item =
        LLVMBuildLoad2(builder, integer, LLVMBuildGEP2(builder, integer, items, &index, 1, ""), "");
    LLVMBuildStore(builder, LLVMBuildAdd(builder, index, LLVMConstInt(integer, 1, false), ""),
                   counter);
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntEQ, item, zero, ""), done, loop);
    LLVMPositionBuilderAtEnd(builder, done);
    LLVMBuildRet(builder, index);
    LLVMDisposeBuilder(builder);

    bool timed = jit->timed;
    jit->timed = false;
    /* A custom pipeline may hide or drop the function, and that is no reason to refuse it here. */
    bool usable = optimise(jit, module, JLT_NO_SUBJECT, error);
    if (usable) {
        char *ignored = NULL;
        jlt_jit_compile(jit, module, name, JLT_NO_SUBJECT, &ignored);
        free(ignored);
    } else {
        LLVMDisposeModule(module);
    }
    jit->timed = timed;
    jit->is_warm = true;
    return usable;
}

static void prepare_process(void) {
    /* Otherwise malloc returns a compile's memory to the kernel, and the next faults it back in. */
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    mallopt(M_TRIM_THRESHOLD, 16 << 20);
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    LLVMInitializeNativeAsmParser();
}

static bool set_up(jlt_jit *jit, const jlt_jit_options *options, char **error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare_process);
    if (!jlt_succeeded(LLVMOrcCreateLLJIT(&jit->linker, NULL), "cannot create a JIT", error))
        return false;
    LLVMOrcExecutionSessionSetErrorReporter(LLVMOrcLLJITGetExecutionSession(jit->linker),
                                            note_link_error, jit);

    char *cpu = LLVMGetHostCPUName(), *features = LLVMGetHostCPUFeatures();
    jit->machine = jlt_machine_create(LLVMOrcLLJITGetTripleString(jit->linker), cpu, features,
                                      options->level, error);
    LLVMDisposeMessage(cpu);
    LLVMDisposeMessage(features);
    if (!jit->machine)
        return false;

    jit->context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(jit->context, note_diagnostic, jit);
    jit->tuning = LLVMCreatePassBuilderOptions();
    jit->passes = strdup(options->passes ? options->passes : jlt_default_passes(options->level));
    if (!jit->passes)
        return jlt_fail(error, "out of memory");
    jlt_note_llvm(jit->passes);
    return warm_up(jit, error);
}

jlt_jit *jlt_jit_create(const jlt_jit_options *options, char **error) {
    jlt_jit *jit = calloc(1, sizeof *jit);
    if (!jit) {
        jlt_fail(error, "out of memory");
        return NULL;
    }
    jit->timed = !options->no_timing;
    jit->verify = jlt_zone_intern("CODEGEN", "verify");
    jit->link = jlt_zone_intern("LLVM_LINK", "link");
    jlt_block block = begin(jit, jlt_zone_intern("LLVM_INIT", "warm_up"), JLT_NO_SUBJECT);
    bool ready = set_up(jit, options, error);
    jlt_block_end(block);
    if (ready)
        return jit;
    jlt_jit_free(jit);
    return NULL;
}

void jlt_jit_free(jlt_jit *jit) {
    if (!jit)
        return;
    jlt_loaded_code_free(jit->loaded);
    if (jit->linker)
        LLVMConsumeError(LLVMOrcDisposeLLJIT(jit->linker));
    if (jit->context) {
        LLVMContextDispose(jit->context);
        LLVMDisposePassBuilderOptions(jit->tuning);
    }
    if (jit->machine)
        LLVMDisposeTargetMachine(jit->machine);
    free(jit->passes);
    free(jit->complaint);
    free(jit);
}
