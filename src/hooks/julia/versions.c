#include "hooks/julia/versions.h"

#include <stddef.h>

#define INSTRUMENTATION "_ZN4llvm24StandardInstrumentations"
#define REGISTER_CALLBACKS                                                                         \
    INSTRUMENTATION "17registerCallbacksERNS_28PassInstrumentationCallbacksEPNS_15AnalysisManager"

static const julia_version versions[] = {
    {
        .minor = 12,
        .llvm = 18,
        .compile_code = "jl_compile_codeinst",
        .emit_code = "jl_emit_codeinst_to_jit",
        .image_queue = "jl_mi_cache_has_ci",
        .image_emit_starts = "_ZN4llvm6ModuleC1ENS_9StringRefERNS_11LLVMContextE",
        .image_emit_types = "jl_nth_slot_type",
        .join_thread = "uv_thread_join",
        .has_engine = true,
        .instrumentation_create = INSTRUMENTATION "C1ERNS_11LLVMContextEbbNS_16PrintPassOptionsE",
        .instrumentation_register = REGISTER_CALLBACKS "INS_6ModuleEJEEE",
    },
    {
        .minor = 10,
        .llvm = 15,
        .compile_instance = "jl_generate_fptr",
        .before_emit_gets_source = true,
        .join_thread = "_ZNSt6thread4joinEv",
        .cache_lookup = "jl_rettype_inferred",
        .inferring_field = "inInference",
        .instrumentation_create = INSTRUMENTATION "C1EbbNS_16PrintPassOptionsE",
        .instrumentation_register = REGISTER_CALLBACKS "INS_8FunctionEJEEE",
        .limits = "Julia 1.10 does not mark where an instance's inference starts and ends, so "
                  "those times are approximate, and a recursive cycle is not covered by instance: "
                  "its time goes to the members entered last.",
    },
};
enum { COUNT = sizeof versions / sizeof *versions };

const julia_version *version_of_julia(int major, int minor) {
    for (size_t i = 0; i < COUNT; i++)
        if (major == 1 && versions[i].minor == minor)
            return &versions[i];
    return NULL;
}

const julia_version *version_with_llvm(int major) {
    for (size_t i = 0; i < COUNT; i++)
        if (versions[i].llvm == major)
            return &versions[i];
    return NULL;
}
