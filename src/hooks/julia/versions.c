#include "hooks/julia/versions.h"

#include <stddef.h>

#define WITH_ENGINE                                                                                \
    .compile_code = "jl_compile_codeinst", .emit_code = "jl_emit_codeinst_to_jit",                 \
    .image_queue = "jl_mi_cache_has_ci",                                                           \
    .image_emit_starts = "_ZN4llvm6ModuleC1ENS_9StringRefERNS_11LLVMContextE",                     \
    .image_emit_types = "jl_nth_slot_type", .join_thread = "uv_thread_join", .has_engine = true,   \
    .invoke_in_world = "jl_f_invoke_in_world", .has_forward_edges = true, .interpreter_words = 9

#define WITHOUT_ENGINE                                                                             \
    .compile_instance = "jl_generate_fptr", .before_emit_gets_source = true,                       \
    .cache_lookup = "jl_rettype_inferred", .inferring_field = "inInference",                       \
    .invoke_in_world = "jl_f__call_in_world", .interpreter_words = 8,                              \
    .limits = "does not mark where an instance's inference starts and ends, so those times are "   \
              "approximate, and a recursive cycle is not covered by instance: its time goes to "   \
              "the members entered last."

#define LOWERS_BY_EXPAND                                                                           \
    .lower = "jl_expand_with_loc_warn", .lower_statement = "jl_expand_stmt_with_loc",              \
    .lower_on_request = "jl_expand_in_world"

/* The oldest first, with none left out. */
static const julia_version versions[] = {
    {
        .minor = 10,
        .was_run = true,
        WITHOUT_ENGINE,
        LOWERS_BY_EXPAND,
        .join_thread = "_ZNSt6thread4joinEv",
    },
    {
        .minor = 11,
        WITHOUT_ENGINE,
        LOWERS_BY_EXPAND,
        .join_thread = "uv_thread_join",
        .lookup_takes_owner = true,
    },
    {
        .minor = 12,
        .was_run = true,
        WITH_ENGINE,
        LOWERS_BY_EXPAND,
    },
    {
        .minor = 13,
        WITH_ENGINE,
        .lower = "jl_lower",
        .lower_on_request = "jl_fl_lower",
        .jit_runs_back_end = true,
    },
};

const julia_version *version_of_julia(int major, int minor) {
    size_t i = 0;
    while (i + 1 < sizeof versions / sizeof *versions &&
           (major > 1 || (major == 1 && versions[i].minor < minor)))
        i++;
    return &versions[i];
}
