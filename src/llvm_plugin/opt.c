/* jlt opt: LLVM on one file of IR. */
#include "llvm_plugin/jobs.h"
#include "passes/passes.h"
#include "pipeline/compile_facts.h"
#include "pipeline/fatal_error.h"
#include "pipeline/ir_file.h"
#include "pipeline/jl_timing_llvm.h"
#include "pipeline/machine.h"

#include <ctype.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* LLVM's fatal error handler takes no context, so there is one job, here. */
static jlt_plugin_job job;
static const char *failure; /* what to say if the present stage fails */
static bool refused;        /* LLVM reported an error and went on */

/*
 * LLVM's messages quote the input, which may be binary or one huge line. Returns the start of
 * `text` without control characters, valid until the next call. It must work without the heap.
 */
static const char *printable(const char *text) {
    enum { MAX_BYTES = 4000 };
    static char safe[MAX_BYTES + sizeof "..."];
    size_t length = 0;
    for (; *text && length < MAX_BYTES; text++) {
        bool c1 = *text == '\xc2' && (text[1] & 0xe0) == 0x80;
        bool c0 = iscntrl((unsigned char)*text) && *text != '\n' && *text != '\t';
        text += c1;
        safe[length++] = *text;
        if (c0 || c1)
            safe[length - 1] = '?';
    }
    while (length > 0 && safe[length - 1] == '\n')
        length--;
    snprintf(safe + length, sizeof safe - length, "%s", *text ? "..." : "");
    return safe;
}

static int stage_error(const char *cause) {
    return job.error("%s: %s: %s", job.input, failure, printable(cause));
}

static int end_early(const char *cause) {
    return job.end_early(stage_error(cause));
}

static void print_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *context) {
    (void)context;
    LLVMDiagnosticSeverity severity = LLVMGetDiagInfoSeverity(diagnostic);
    if (severity != LLVMDSError && severity != LLVMDSWarning)
        return;
    char *text = LLVMGetDiagInfoDescription(diagnostic);
    if (severity == LLVMDSError) {
        refused = true;
        stage_error(text);
    } else {
        job.error("%s: warning: %s", job.input, printable(text));
    }
    LLVMDisposeMessage(text);
}

/* Prints and frees a message, after the input's name unless it names a file itself. */
static int report(char *message, bool names_file) {
    int status = names_file ? job.error("%s", printable(message))
                            : job.error("%s: %s", job.input, printable(message));
    free(message);
    return status;
}

static const char *pipeline(void) {
    return job.passes ? job.passes : jlt_default_passes(job.level);
}

static int optimise(LLVMModuleRef module, LLVMTargetMachineRef machine) {
    failure = "cannot optimise";
    __auto_type run = job.no_timing ? LLVMRunPasses : jlt_llvm_run_passes;
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    char *error;
    /* Like opt, verify the result: a custom pipeline can leave IR that is not fit to write. */
    bool done = jlt_succeeded(run(module, pipeline(), machine, options), "bad --passes", &error) &&
                jlt_succeeded(run(module, "verify", machine, options), failure, &error);
    LLVMDisposePassBuilderOptions(options);
    if (!done)
        return report(error, false);
    return refused ? JLT_JOB_FAILED : JLT_JOB_OK;
}

static int save(const char *bytes, size_t size) {
    char *error;
    if (refused)
        return JLT_JOB_FAILED;
    if (job.output && !jlt_ir_write(job.output, bytes, size, &error))
        return report(error, true);
    return JLT_JOB_OK;
}

static int emit_object(LLVMModuleRef module, LLVMTargetMachineRef machine) {
    failure = "cannot generate code";
    __auto_type emit =
        job.no_timing ? LLVMTargetMachineEmitToMemoryBuffer : jlt_llvm_emit_to_memory_buffer;
    LLVMMemoryBufferRef object = NULL;
    char *cause = NULL;
    int status = emit(machine, module, LLVMObjectFile, &cause, &object)
                     ? stage_error(cause)
                     : save(LLVMGetBufferStart(object), LLVMGetBufferSize(object));
    LLVMDisposeMessage(cause);
    LLVMDisposeMemoryBuffer(object);
    return status;
}

static int emit_ir(LLVMModuleRef module) {
    JL_TIMING(OUTPUT, write_ir);
    failure = "cannot write IR";
    int status;
    if (job.emit == JLT_EMIT_LL) {
        char *text = LLVMPrintModuleToString(module);
        status = save(text, strlen(text));
        LLVMDisposeMessage(text);
    } else {
        LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(module);
        status = save(LLVMGetBufferStart(bitcode), LLVMGetBufferSize(bitcode));
        LLVMDisposeMemoryBuffer(bitcode);
    }
    return status;
}

/* As with opt and llc, the processor is a generic one unless a function names its own. */
static int compile_module(LLVMModuleRef module) {
    failure = "cannot set up the target";
    char *host = LLVMGetDefaultTargetTriple(), *error;
    const char *triple = *LLVMGetTarget(module) ? LLVMGetTarget(module) : host;
    LLVMTargetMachineRef machine = jlt_machine_create(triple, "", "", job.level, &error);
    LLVMDisposeMessage(host);
    if (!machine)
        return report(error, false);
    jlt_machine_adopt(machine, module);
    int status = optimise(module, machine);
    if (status == JLT_JOB_OK && job.emit != JLT_EMIT_NONE)
        status = job.emit == JLT_EMIT_OBJ ? emit_object(module, machine) : emit_ir(module);
    LLVMDisposeTargetMachine(machine);
    return status;
}

static int compile_file(void) {
    JL_TIMING_ON(COMPILE, compile, jlt_subject_of_module(job.input, strlen(job.input)));
    failure = "cannot read IR";
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(context, print_diagnostic, NULL);
    char *error;
    LLVMModuleRef module = jlt_ir_read(context, job.input, &error);
    int status = module ? compile_module(module) : report(error, true);
    LLVMContextDispose(context);
    return status;
}

static void initialise_targets(void) {
    JL_TIMING(LLVM_INIT, targets);
    LLVMInitializeAllTargetInfos();
    LLVMInitializeAllTargets();
    LLVMInitializeAllTargetMCs();
    LLVMInitializeAllAsmPrinters();
    LLVMInitializeAllAsmParsers();
}

int jlt_plugin_opt(const jlt_plugin_job *given) {
    job = *given;
    /* Past a file size limit, let the write fail and say so. */
    signal(SIGXFSZ, SIG_IGN);
    jlt_note_llvm(pipeline());
    initialise_targets();
    jlt_fatal_error_install(end_early);
    int status = compile_file();
    jlt_fatal_error_remove();
    return status;
}
