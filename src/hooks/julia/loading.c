/* Loading packages: finding them, restoring their images, verifying cached code, and __init__. */
#include "hooks/julia/ccalls.h"
#include "hooks/julia/hooks.h"
#include "hooks/julia/host.h"
#include "hooks/julia/invalidation.h"
#include "hooks/julia/source.h"
#include "hooks/julia/startup.h"
#include "hooks/julia/subjects.h"

static const julia_version *version;
static host_function *real_restore_image, *real_restore_cache, *real_init, *real_promote,
    *real_match;
static void *(*real_invoke_in_world)(object builtin, const object *arguments, uint32_t count);

static size_t begin(frame_kind kind, jlt_zone zone, const char *package, const void *stack) {
    jlt_subject subject = subject_of_package(package);
    return frames_push((frame){.kind = kind, .stack = stack, .subject = subject}, zone);
}

#define LOADING(zone) ZONE(JLT_SUBSYSTEM_LOADING, zone)

/* ---- Julia runs its loader and its parser in a fixed world --------------------------------- */

/* The arguments are (into, name), (id) or (id, environment). */
static size_t begin_require(const object *arguments, uint32_t count, const void *stack) {
    object name = object_is_a(arguments[0], "PkgId") ? object_get_named(arguments[0], "name")
                                                     : arguments[count - 1];
    return begin(FRAME_REQUIRE, LOADING("require"), object_name(name), stack);
}

/* invoke_in_world(world, function, arguments...) */
static void *invoke_in_world(object builtin, const object *arguments, uint32_t count) {
    object type = count > 2 && objects_ready() ? object_type(arguments[1]) : NULL;
    bool parses = count > 3 && object_is_builtin(type, "#core_parser_hook");
    if (!parses && !object_is_builtin(type, "#__require") &&
        !object_is_builtin(type, "#__require_prelocked"))
        return real_invoke_in_world(builtin, arguments, count);
    const void *stack = __builtin_frame_address(0);
    frames_arrive(stack);
    startup_end();
    size_t depth = parses ? source_begin_parse(arguments[3], stack)
                          : begin_require(arguments + 2, count - 2, stack);
    void *result = real_invoke_in_world(builtin, arguments, count);
    frames_pop(depth);
    return result;
}

/* ---- Images -------------------------------------------------------------------------------- */

/*
 * The restore hands its caller the code to verify, and the frame lasts for that. 1.12 has it in two
 * lists, and 1.13 in one, among the methods.
 */
static void begin_verify(object restored, jlt_subject package, const void *stack) {
    enum { FIRST_LIST = 2, LAST_LIST = 3 };
    object_list parts = object_elements(restored);
    size_t count = 0;
    for (size_t part = FIRST_LIST; part <= LAST_LIST && part < parts.count; part++) {
        object_list list = object_elements(parts.items[part]);
        for (size_t i = 0; i < list.count; i++)
            count += object_kind_of(list.items[i]) == IS_CODE;
    }
    if (count)
        frames_push(
            (frame){.kind = FRAME_VERIFY, .stack = stack, .subject = package, .unverified = count},
            LOADING(JLT_ZONE_VERIFY));
}

static void *promote(HOST_PARAMETERS) {
    void *result = real_promote(HOST_ARGUMENTS);
    frame *verifying = frames_top(FRAME_VERIFY);
    if (verifying) {
        invalidation_note_verified(first);
        if (--verifying->unverified == 0)
            frames_pop(frames_depth());
    }
    return result;
}

/* Where the restore verifies by itself, it does so last, and nothing before looks methods up. */
static void *match_methods(HOST_PARAMETERS) {
    const frame *restoring = frames_top(FRAME_IMAGE_LOAD);
    if (restoring) {
        frame next = {
            .kind = FRAME_VERIFY, .stack = restoring->stack, .subject = restoring->subject};
        frames_pop(frames_depth());
        frames_push(next, LOADING(JLT_ZONE_VERIFY));
    }
    return real_match(HOST_ARGUMENTS);
}

/* The fourth argument is the package's name. */
static void *restore_with(host_function *real, const char *stack, HOST_PARAMETERS) {
    frames_arrive(stack);
    if (!objects_ready())
        return real(HOST_ARGUMENTS);
    startup_end();
    jlt_subject package = subject_of_package(fourth);
    invalidation_note_work(package);
    size_t depth =
        frames_push((frame){.kind = FRAME_IMAGE_LOAD, .stack = stack, .subject = package},
                    LOADING(JLT_ZONE_IMAGE));
    invalidation_begin_change(true);
    void *restored = real(HOST_ARGUMENTS);
    invalidation_end_change(NULL);
    frames_pop(depth);
    enum { IN_THE_CALLER = 64 }; /* above our return address */
    if (version->has_forward_edges)
        begin_verify(restored, package, stack + IN_THE_CALLER);
    return restored;
}

static void *restore_image(HOST_PARAMETERS) {
    return restore_with(real_restore_image, CPU_TOP_OF_FRAME(), HOST_ARGUMENTS);
}

static void *restore_cache(HOST_PARAMETERS) {
    return restore_with(real_restore_cache, CPU_TOP_OF_FRAME(), HOST_ARGUMENTS);
}

static void *init(HOST_PARAMETERS) {
    if (frames_top(FRAME_VERIFY))
        frames_pop(frames_depth());
    frames_arrive(__builtin_frame_address(0));
    size_t depth = objects_ready() ? begin(FRAME_CALLBACK, LOADING(JLT_ZONE_INIT),
                                           object_package(first), __builtin_frame_address(0))
                                   : 0;
    void *result = real_init(HOST_ARGUMENTS);
    frames_pop(depth);
    return result;
}

void parsing_install(const julia_version *known) {
    host_patch(known->invoke_in_world, invoke_in_world, &real_invoke_in_world,
               "parsing, and finding packages");
}

void loading_install(const julia_version *known) {
    version = known;
    ccalls_hook("jl_restore_package_image_from_file", restore_image, &real_restore_image);
    ccalls_hook("jl_restore_incremental", restore_cache, &real_restore_cache);
    ccalls_hook("jl_init_restored_module", init, &real_init);
    if (version->has_forward_edges)
        ccalls_hook("jl_promote_ci_to_current", promote, &real_promote);
    else
        host_patch("jl_matching_methods", match_methods, &real_match,
                   "verification apart from loading an image");
}
