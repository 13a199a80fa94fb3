/*
 * Inference per instance. Inference is Julia code in the system image, and reaches the runtime by
 * ccall. Each wrapper takes and returns integers and pointers only, and so passes on more arguments
 * than the ccall may have given.
 */
#include "hooks/julia/ccalls.h"
#include "hooks/julia/frames.h"
#include "hooks/julia/hooks.h"
#include "hooks/julia/host.h"
#include "hooks/julia/instance.h"
#include "hooks/julia/invalidation.h"
#include "hooks/julia/package_image.h"
#include "hooks/julia/subjects.h"

#include <math.h>

typedef void *runtime_call(void *, void *, void *);

static const julia_version *version;
static void *(*real_cache_lookup)(void *, void *, void *, void *);
static runtime_call *real_root_begin, *real_root_end, *real_reserve, *real_fulfill,
    *real_cache_insert, *real_uncompress, *real_generate, *real_queue, *real_run_generator;

/* ---- Roots: the calls into inference that Julia's own total counts ------------------------- */

static void *root_begin(void *first, void *second, void *third) {
    /* The root lasts as long as the caller's frame, which also makes some of the calls inside. */
    const void *stack = CPU_TOP_OF_FRAME() + 256;
    frames_arrive(stack);
    hooks_fired(HOOK_INFERENCE);
    void *start = real_root_begin(first, second, third);
    static _Atomic jlt_subject subject;
    if (!subject)
        subject = jlt_subject_intern("[inference]", NULL, NULL, 0);
    frames_push((frame){.kind = FRAME_INFERENCE_ROOT, .stack = stack, .subject = subject},
                ZONE("INFERENCE", "cache look-up"));
    return start;
}

static void *root_end(void *first, void *second, void *third) {
    frames_pop(frames_find(FRAME_INFERENCE_ROOT, NULL));
    return real_root_end(first, second, third);
}

static bool is_inferring(void) {
    return frames_top(FRAME_INFERENCE) || frames_top(FRAME_INFERENCE_ROOT);
}

/* An instance that is only ever inlined has no compile to hold its cause. */
static size_t begin_instance(object instance) {
    frame item = {.kind = FRAME_INFERENCE,
                  .key = instance,
                  .subject = instance_subject(instance),
                  .invalidated_by = invalidation_cause(instance, NULL)};
    char *cause = item.invalidated_by ? subject_describe_definition(item.invalidated_by) : NULL;
    if (cause)
        jlt_subject_add_attribute(item.subject, JLT_ATTRIBUTE_INVALIDATED_BY, cause);
    free(cause);
    return frames_push(item, ZONE("INFERENCE", "infer"));
}

/* ---- With an engine: a reservation spans an instance's inference and optimisation ---------- */

static void *reserve(void *instance, void *owner, void *third) {
    frames_arrive(__builtin_frame_address(0));
    size_t depth = is_inferring() ? begin_instance(instance_of(instance)) : 0;
    void *code = real_reserve(instance, owner, third);
    if (depth && depth <= frames_depth())
        frames_at(depth)->key = code;
    return code;
}

/* Julia's own self time for the instance, a Float16 in seconds. */
static double julia_self_time(object code) {
    const uint16_t *bits = object_address_named(code, "time_infer_self");
    if (!bits)
        return 0;
    int exponent = *bits >> 10 & 31, fraction = *bits & 1023;
    return exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
}

/*
 * The members of a recursive cycle are optimised one after another with no call to mark each. That
 * interval is measured, and is shared out so that the members' times come as near as they can to
 * the proportions of Julia's own figures.
 */
static void share_out_cycle(size_t first) {
    uint64_t time, interval = frames_take_interval(&time);
    double whole = (double)interval, weights = 0, owed = 0;
    for (size_t depth = first; depth <= frames_depth(); depth++) {
        whole += (double)frames_at(depth)->self_ns;
        weights += frames_at(depth)->weight;
    }
    for (size_t depth = first; depth <= frames_depth(); depth++) {
        frame *member = frames_at(depth);
        member->weight = fmax(0, whole * member->weight / weights - (double)member->self_ns);
        owed += member->weight;
    }
    for (size_t depth = first; owed > 0 && depth <= frames_depth(); depth++) {
        const frame *member = frames_at(depth);
        uint64_t share = (uint64_t)((double)interval * member->weight / owed);
        if (share)
            jlt_block_end_at(jlt_block_begin_at(ZONE("INFERENCE", "infer in a cycle (estimate)"),
                                                member->subject, time),
                             time + share);
        time += share;
    }
}

/* A cycle's members give their reservations back together, the outermost first. */
static void *fulfill(void *code, void *source, void *third) {
    void *result = real_fulfill(code, source, third);
    frames_arrive(__builtin_frame_address(0));
    size_t depth = code ? frames_find(FRAME_INFERENCE, code) : 0, first = depth;
    if (!depth)
        return result;
    while (first > 1 && frames_at(first - 1)->kind == FRAME_INFERENCE &&
           frames_at(first - 1)->weight > 0)
        first--;
    if (first < frames_depth() && objects_ready())
        frames_at(depth)->weight = fmax(julia_self_time(code), 1e-9);
    if (depth < frames_depth())
        return result;
    if (first < depth)
        share_out_cycle(first);
    frames_pop(first);
    return result;
}

/* ---- Without one: a cache miss, then a request for the source, then a store in the cache --- */

static _Thread_local object last_looked_up;

static bool has_flag_set(object instance) {
    static _Atomic ptrdiff_t offset;
    if (!offset) {
        const char *flag = object_address_named(instance, version->inferring_field);
        offset = flag ? flag - (const char *)instance : 0;
    }
    return offset && ((const char *)instance)[offset];
}

/* A result that is not worth caching ends with no call at all. */
static void end_finished(void) {
    for (frame *top; (top = frames_top(FRAME_INFERENCE)) && !has_flag_set(top->key);)
        frames_pop(frames_depth());
}

/* The two worlds follow the instance. */
static void *cache_lookup(void *first, void *second, void *third, void *fourth) {
    if (frames_top(FRAME_INFERENCE) && !has_flag_set(frames_at(frames_depth())->key)) {
        frames_arrive(__builtin_frame_address(0));
        end_finished();
    }
    last_looked_up = version->lookup_takes_owner ? second : first;
    return real_cache_lookup(first, second, third, fourth);
}

/* `wanted` is the instance or its method. */
static void source_is_wanted(object wanted) {
    frames_arrive(__builtin_frame_address(0));
    object instance = is_inferring() ? instance_of(last_looked_up) : NULL;
    last_looked_up = NULL;
    if (!instance || (wanted != instance && wanted != object_get(instance, INSTANCE_DEF)))
        return;
    end_finished();
    if (has_flag_set(instance) && !frames_find(FRAME_INFERENCE, instance))
        begin_instance(instance);
}

static void *uncompress(void *method, void *code, void *data) {
    if (!code)
        source_is_wanted(method);
    return real_uncompress(method, code, data);
}

static void *generate(void *instance, void *world, void *third) {
    source_is_wanted(instance);
    return real_generate(instance, world, third);
}

static void *cache_insert(void *instance, void *code, void *third) {
    void *result = real_cache_insert(instance, code, third);
    frames_arrive(__builtin_frame_address(0));
    frame *top = frames_top(FRAME_INFERENCE);
    if (top && top->key == instance)
        frames_pop(frames_depth());
    return result;
}

/* ---- In both ------------------------------------------------------------------------------- */

/* The interpreter and the code generator run generators too, and not by ccall. */
static void *run_generator(void *instance, void *world, void *third) {
    const void *stack = __builtin_frame_address(0);
    frames_arrive(stack);
    frame item = {
        .kind = FRAME_CALLBACK, .stack = stack, .subject = instance_subject(instance_of(instance))};
    size_t depth = frames_push(item, ZONE("INFERENCE", JLT_ZONE_GENERATOR));
    void *source = real_run_generator(instance, world, third);
    frames_pop(depth);
    return source;
}

static void *queue(void *instance, void *code, void *third) {
    image_queue_add(instance);
    return real_queue(instance, code, third);
}

void inference_install(const julia_version *known) {
    version = known;
    ccalls_hook("jl_typeinf_timing_begin", root_begin, &real_root_begin);
    ccalls_hook("jl_typeinf_timing_end", root_end, &real_root_end);
    ccalls_hook(version->image_queue, queue, &real_queue);
    if (version->has_engine) {
        ccalls_hook("jl_engine_reserve", reserve, &real_reserve);
        ccalls_hook("jl_engine_fulfill", fulfill, &real_fulfill);
    } else {
        ccalls_hook(version->cache_lookup, cache_lookup, &real_cache_lookup);
        ccalls_hook("jl_mi_cache_insert", cache_insert, &real_cache_insert);
        ccalls_hook("jl_uncompress_ir", uncompress, &real_uncompress);
        ccalls_hook("jl_code_for_staged", generate, &real_generate);
    }
    host_patch("jl_code_for_staged", run_generator, &real_run_generator,
               "generators apart from inference");
}
