/* LLVM's demanglers, which know every name that the clang and rustc of their time produce. */
#ifndef JLT_SYMBOLS_LLVM_DEMANGLERS_H
#define JLT_SYMBOLS_LLVM_DEMANGLERS_H

#ifdef __cplusplus
extern "C" {
#endif

#include "symbols/symbol.h"

/* They need only LLVM's small Demangle library, and a build with WITH_LLVM=0 lacks them. */
extern const jlt_demanglers jlt_llvm_demanglers;

#ifdef __cplusplus
}
#endif
#endif
