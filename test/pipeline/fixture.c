#include "pipeline/fixture.h"

#include "pipeline/machine.h"

#include <inttypes.h>
#include <llvm-c/IRReader.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LOOP(name, attributes, metadata)                                                           \
    "define i64 @" name "(ptr %items, i64 %n) " attributes " {\n"                                  \
    "entry:\n"                                                                                     \
    "  %frame = alloca [512 x i64]\n"                                                              \
    "  store volatile i64 0, ptr %frame\n"                                                         \
    "  br label %loop\n"                                                                           \
    "loop:\n"                                                                                      \
    "  %i = phi i64 [0, %entry], [%next, %loop]\n"                                                 \
    "  %s = phi i64 [0, %entry], [%sum, %loop]\n"                                                  \
    "  %at = getelementptr i64, ptr %items, i64 %i\n"                                              \
    "  %item = load i64, ptr %at\n"                                                                \
    "  %sum = add i64 %s, %item\n"                                                                 \
    "  %next = add i64 %i, 1\n"                                                                    \
    "  %more = icmp slt i64 %next, %n\n"                                                           \
    "  br i1 %more, label %loop, label %done" metadata "\n"                                        \
    "done:\n"                                                                                      \
    "  ret i64 %sum\n"                                                                             \
    "}\n"

#define SUM LOOP("sum", "", "")
#define LOUD LOOP("loud", "\"warn-stack-size\"=\"8\"", ", !llvm.loop !0")
const char two_loops[] = SUM LOUD "!0 = distinct !{!0, !1}\n!1 = !{!\"llvm.loop.unroll.enable\"}\n";

static void ignore_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *context) {
    (void)diagnostic, (void)context;
}

LLVMModuleRef parse_ir(LLVMContextRef context, const char *ir) {
    LLVMModuleRef module;
    char *error = NULL;
    LLVMMemoryBufferRef text = LLVMCreateMemoryBufferWithMemoryRange(ir, strlen(ir), "m", true);
    if (LLVMParseIRInContext(context, text, &module, &error))
        ck_abort_msg("%s", error);
    return module;
}

__attribute__((constructor)) static void initialise_target(void) {
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
}

unit unit_parse(const char *ir) {
    char *triple = LLVMGetDefaultTargetTriple(), *error = NULL;
    unit u = {.context = LLVMContextCreate(),
              .machine = jlt_machine_create(triple, "", "", 2, &error),
              .options = LLVMCreatePassBuilderOptions()};
    if (!u.machine)
        ck_abort_msg("%s", error);
    LLVMDisposeMessage(triple);
    LLVMContextSetDiagnosticHandler(u.context, ignore_diagnostic, NULL);
    u.module = parse_ir(u.context, ir);
    jlt_machine_adopt(u.machine, u.module);
    return u;
}

void unit_optimise(const unit *u, const char *passes) {
    LLVMErrorRef error = jlt_llvm_run_passes(u->module, passes, u->machine, u->options);
    if (error)
        ck_abort_msg("%s", LLVMGetErrorMessage(error));
}

void unit_emit(const unit *u) {
    LLVMMemoryBufferRef object;
    char *error = NULL;
    if (jlt_llvm_emit_to_memory_buffer(u->machine, u->module, LLVMObjectFile, &error, &object))
        ck_abort_msg("%s", error);
    LLVMDisposeMemoryBuffer(object);
}

void unit_free(unit *u) {
    LLVMDisposePassBuilderOptions(u->options);
    LLVMDisposeTargetMachine(u->machine);
    LLVMContextDispose(u->context);
}

jlt_row figures(const char *subject, const char *subsystem, const char *zone) {
    jlt_snapshot *snapshot = jlt_snapshot_take();
    const jlt_row *row = jlt_snapshot_select(snapshot, subject, subsystem, zone);
    ck_assert_ptr_nonnull(row);
    jlt_row numbers = {
        .line = row->line, .count = row->count, .total_ns = row->total_ns, .self_ns = row->self_ns};
    jlt_snapshot_free(snapshot);
    return numbers;
}

typedef struct listing {
    FILE *lines;
    uint64_t factor;
} listing;

static bool list_count(const jlt_row *row, void *context) {
    const listing *list = context;
    fprintf(list->lines, "%s %s %s %" PRIu64 "\n", row->instance, row->subsystem, row->zone,
            row->count * list->factor);
    return true;
}

char *all_counts(uint64_t multiplied_by) {
    listing list = {fopen("counts", "w"), multiplied_by};
    ck_assert_ptr_nonnull(list.lines);
    jlt_snapshot *snapshot = jlt_snapshot_take();
    ck_assert_int_eq(jlt_snapshot_each(snapshot, JLT_BY_CELL, list_count, &list), 0);
    jlt_snapshot_free(snapshot);
    fclose(list.lines);
    return test_read_file("counts");
}
