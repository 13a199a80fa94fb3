/* What the tests of the timed calls share. Every call fails the test if it cannot do its job. */
#ifndef JLT_TEST_PIPELINE_FIXTURE_H
#define JLT_TEST_PIPELINE_FIXTURE_H

#include "pipeline/jl_timing_llvm.h"
#include "support/test.h"

#include <llvm-c/Core.h>

#define OPT TEST_JLT " opt --quiet "
#ifdef JL_TIMING_DISABLE
#define CSV ""
#else
#define CSV "--csv t.csv "
#endif
#define CLANG TEST_LLVM_BINDIR "/clang"
#define UNOPTIMISED " -O2 -Xclang -disable-llvm-passes -emit-llvm "

/* A module named "m" in a context of its own, with a machine for the host. */
typedef struct unit {
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMTargetMachineRef machine;
    LLVMPassBuilderOptionsRef options;
} unit;

unit unit_parse(const char *ir);
void unit_optimise(const unit *u, const char *passes);
void unit_emit(const unit *u);
void unit_free(unit *u);

LLVMModuleRef parse_ir(LLVMContextRef context, const char *ir);

/*
 * @sum has a loop. So has @loud, and LLVM calls the diagnostic handler from inside two passes on
 * it: WarnMissedTransformationsPass, and the back end's frame layout.
 */
extern const char two_loops[];

/* The figures so far, merged as by jlt_snapshot_select. Only the numbers are kept. */
jlt_row figures(const char *subject, const char *subsystem, const char *zone);

/* A line for each cell, with its instance, zone and count. */
char *all_counts(uint64_t multiplied_by);

#endif
