#include "hooks/julia/versions.h"

#include <stddef.h>

static const julia_version versions[] = {
    {
        .minor = 12,
        .compile_code = "jl_compile_codeinst",
        .emit_code = "jl_emit_codeinst_to_jit",
        .image_queue = "jl_mi_cache_has_ci",
        .image_emit_starts = "_ZN4llvm6ModuleC1ENS_9StringRefERNS_11LLVMContextE",
        .image_emit_types = "jl_nth_slot_type",
        .join_thread = "uv_thread_join",
        .has_engine = true,
        .invoke_in_world = "jl_f_invoke_in_world",
        .has_forward_edges = true,
        .interpreter_words = 9,
    },
    {
        .minor = 10,
        .compile_instance = "jl_generate_fptr",
        .before_emit_gets_source = true,
        .join_thread = "_ZNSt6thread4joinEv",
        .cache_lookup = "jl_rettype_inferred",
        .inferring_field = "inInference",
        .invoke_in_world = "jl_f__call_in_world",
        .interpreter_words = 8,
        .limits = "Julia 1.10 does not mark where an instance's inference starts and ends, so "
                  "those times are approximate, and a recursive cycle is not covered by instance: "
                  "its time goes to the members entered last.",
    },
};

const julia_version *version_of_julia(int major, int minor) {
    for (size_t i = 0; i < sizeof versions / sizeof *versions; i++)
        if (major == 1 && versions[i].minor == minor)
            return &versions[i];
    return NULL;
}
