/* What differs between the releases of LLVM and cannot be found out at run time. */
#include "passes/llvm_abi.h"

#define CLASS "_ZN4llvm24StandardInstrumentations"
#define CREATE(context) CLASS "C1E" context "bbNS_16PrintPassOptionsE"
#define REGISTER(unit)                                                                             \
    CLASS "17registerCallbacksERNS_28PassInstrumentationCallbacksEPNS_15AnalysisManagerINS_" unit  \
          "EJEEE"

static const jlt_llvm_version versions[] = {
    {14, 15, CREATE(""), REGISTER("8Function"), false},
    {16, 16, CREATE("RNS_11LLVMContextE"), REGISTER("8Function"), false},
    {17, 22, CREATE("RNS_11LLVMContextE"), REGISTER("6Module"), false},
    {23, 23, CREATE("RNS_11LLVMContextE"), REGISTER("6Module"), true},
};

const jlt_llvm_version *jlt_llvm_version_find(int major) {
    for (size_t i = 0; i < sizeof versions / sizeof *versions; i++)
        if (versions[i].first <= major && major <= versions[i].last)
            return &versions[i];
    return NULL;
}
