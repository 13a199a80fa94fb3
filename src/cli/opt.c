/* jlt opt: time LLVM on one file of IR. */
#include "cli/timed.h"
#include "pipeline/compile_facts.h"
#include "pipeline/fatal_error.h"
#include "pipeline/ir_file.h"
#include "pipeline/jl_timing_llvm.h"
#include "pipeline/machine.h"
#include "pipeline/subjects.h"

#include <ctype.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum output_kind { EMIT_OBJ, EMIT_BC, EMIT_LL, EMIT_NONE, EMIT_KINDS } output_kind;

/* LLVM's fatal error handler takes no context, so there is one job, here. */
static struct {
    cli_timed timed;
    output_kind emit;
    const char *input, *output;
    const char *failure; /* what to say if the present stage fails */
    bool refused;        /* LLVM reported an error and went on */
} job = {.timed = CLI_TIMED_DEFAULTS};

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
    return cli_error("%s: %s: %s", job.input, job.failure, printable(cause));
}

static int end_early(const char *cause) {
    return cli_timed_end(&job.timed, stage_error(cause));
}

static void print_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *context) {
    (void)context;
    LLVMDiagnosticSeverity severity = LLVMGetDiagInfoSeverity(diagnostic);
    if (severity != LLVMDSError && severity != LLVMDSWarning)
        return;
    char *text = LLVMGetDiagInfoDescription(diagnostic);
    if (severity == LLVMDSError) {
        job.refused = true;
        stage_error(text);
    } else {
        cli_error("%s: warning: %s", job.input, printable(text));
    }
    LLVMDisposeMessage(text);
}

/* Prints and frees a message, after the input's name unless it names a file itself. */
static int report(char *message, bool names_file) {
    int status = names_file ? cli_error("%s", printable(message))
                            : cli_error("%s: %s", job.input, printable(message));
    free(message);
    return status;
}

static const char *pipeline(void) {
    return job.timed.passes ? job.timed.passes : jlt_default_passes(job.timed.level);
}

static int optimise(LLVMModuleRef module, LLVMTargetMachineRef machine) {
    job.failure = "cannot optimise";
    __auto_type run = job.timed.no_timing ? LLVMRunPasses : jlt_llvm_run_passes;
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    char *error;
    /* Like opt, verify the result: a custom pipeline can leave IR that is not fit to write. */
    bool done = jlt_succeeded(run(module, pipeline(), machine, options), "bad --passes", &error) &&
                jlt_succeeded(run(module, "verify", machine, options), job.failure, &error);
    LLVMDisposePassBuilderOptions(options);
    if (!done)
        return report(error, false);
    return job.refused ? CLI_ERROR : CLI_OK;
}

static int save(const char *bytes, size_t size) {
    char *error;
    if (job.refused)
        return CLI_ERROR;
    if (job.output && !jlt_ir_write(job.output, bytes, size, &error))
        return report(error, true);
    return CLI_OK;
}

static int emit_object(LLVMModuleRef module, LLVMTargetMachineRef machine) {
    job.failure = "cannot generate code";
    __auto_type emit =
        job.timed.no_timing ? LLVMTargetMachineEmitToMemoryBuffer : jlt_llvm_emit_to_memory_buffer;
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
    job.failure = "cannot write IR";
    int status;
    if (job.emit == EMIT_LL) {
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
    job.failure = "cannot set up the target";
    char *host = LLVMGetDefaultTargetTriple(), *error;
    const char *triple = *LLVMGetTarget(module) ? LLVMGetTarget(module) : host;
    LLVMTargetMachineRef machine = jlt_machine_create(triple, "", "", job.timed.level, &error);
    LLVMDisposeMessage(host);
    if (!machine)
        return report(error, false);
    jlt_machine_adopt(machine, module);
    int status = optimise(module, machine);
    if (status == CLI_OK && job.emit != EMIT_NONE)
        status = job.emit == EMIT_OBJ ? emit_object(module, machine) : emit_ir(module);
    LLVMDisposeTargetMachine(machine);
    return status;
}

static int compile_file(void) {
    JL_TIMING_ON(COMPILE, compile, jlt_subject_of_module(job.input, strlen(job.input)));
    job.failure = "cannot read IR";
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

static int choose_output_kind(const char *name) {
    static const char *const names[EMIT_KINDS] = {"obj", "bc", "ll", "none"};
    for (job.emit = EMIT_OBJ; job.emit < EMIT_KINDS; job.emit++)
        if (strcmp(name, names[job.emit]) == 0)
            return CLI_OK;
    return cli_usage_error("--emit takes obj, bc, ll or none, not '%s'", name);
}

static int read_arguments(int argc, char **argv) {
    enum { EMIT = CLI_TIMED_END };
    static const struct option options[] = {CLI_TIMED_OPTIONS,
                                            {"emit", required_argument, NULL, EMIT},
                                            {"output", required_argument, NULL, 'o'},
                                            {0}};
    for (int option;
         (option = cli_next_option(argc, argv, CLI_TIMED_LETTERS "o:", options)) >= 0;) {
        int status = CLI_OK;
        if (option == 'o')
            job.output = optarg;
        else if (option == EMIT)
            status = choose_output_kind(optarg);
        else
            status = cli_timed_option(&job.timed, option, optarg);
        if (status != CLI_OK)
            return status;
    }
    if (argc - optind != 1)
        return cli_usage_error("opt takes one input file");
    job.input = argv[optind];
    if (job.output && job.emit == EMIT_NONE)
        return cli_usage_error("--emit none leaves nothing to write to %s", job.output);
    return CLI_OK;
}

static int run_opt(int argc, char **argv) {
    int status = read_arguments(argc, argv);
    if (status == CLI_OK)
        status = cli_timed_begin(&job.timed, job.input, job.output,
                                 job.emit == EMIT_OBJ ? JLT_CONTENT_OBJECT : JLT_CONTENT_IR);
    if (status != CLI_OK)
        return status;
    /* Past a file size limit, let the write fail and say so. */
    signal(SIGXFSZ, SIG_IGN);
    jlt_note_llvm(pipeline());
    initialise_targets();
    jlt_fatal_error_install(end_early);
    status = compile_file();
    jlt_fatal_error_remove();
    return cli_timed_end(&job.timed, status);
}

const cli_command cli_opt = {
    .name = "opt",
    .summary = "Time LLVM's passes on a file of IR or bitcode",
    .usage = "[-O0..3] [--passes P] [--emit obj|bc|ll|none] [-o OUT] INPUT",
    .help =
        CLI_TIMED_HELP "  --emit KIND     obj (default), bc, ll, or none to stop after the passes\n"
                       "  -o OUT          keep the result; - is stdout\n",
    .run = run_opt,
};
