#include "symbols/clang_events.h"

#include "jl_timing/known_names.h"
#include "symbols/passes.h"

#include <fnmatch.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* The first pattern that matches an event's name decides. */
static const struct {
    const char *pattern;
    jlt_clang_event kind;
} rules[] = {
    {"Total *", {.role = JLT_ROLE_SUMMARY, .proves_clang = true}},
    {"ExecuteCompiler",
     {.stage = JLT_STAGE_FRONT,
      .subsystem = "COMPILE",
      .zone = "compile",
      .proves_clang = true,
      .compiles = true}},
    {"ExecuteLinker", {.stage = JLT_STAGE_LINK, .zone = "link"}},
    {"Frontend", {.stage = JLT_STAGE_FRONT}},
    {"Source", {.role = JLT_ROLE_HEADER, .subsystem = "PARSING"}},
    {"Parse[A-Z]*", {.subsystem = "PARSING", .yields = true}},
    {"Instantiate*", {.role = JLT_ROLE_ENTITY, .subsystem = "INSTANTIATION"}},
    {"PerformPendingInstantiations", {.subsystem = "INSTANTIATION"}},
    {"CodeGen Function", {.role = JLT_ROLE_ENTITY, .subsystem = "CODEGEN"}},
    /* The other events of constant evaluation give only a place in the source. */
    {"EvaluateAsInitializer", {.role = JLT_ROLE_ENTITY, .on_variable = true}},
    {"isPotentialConstantExpr", {.role = JLT_ROLE_ENTITY}},
    {"DebugType", {.subsystem = "CODEGEN"}},
    {"DebugFunction", {.subsystem = "CODEGEN"}},
    {"Debug*Variable", {.subsystem = "CODEGEN"}},
    {"Backend", {.stage = JLT_STAGE_OPT, .zone = JLT_ZONE_PIPELINE}},
    {"Optimizer", {.stage = JLT_STAGE_OPT, .zone = JLT_ZONE_PIPELINE, .marks_passes = true}},
    {"LTO", {.stage = JLT_STAGE_OPT, .links = true, .may_wait = true}},
    {"Run ThinLTO", {.subsystem = JLT_SUBSYSTEM_WAITING, .waits = true}},
    {"Run ThinLTO backend thread*",
     {.role = JLT_ROLE_MODULE, .stage = JLT_STAGE_OPT, .links = true}},
    {"Thin backend", {.role = JLT_ROLE_MODULE, .stage = JLT_STAGE_OPT, .links = true}},
    {"ThinLink", {.links = true}},
    {"Import", {.links = true}},
    {"Functions", {.links = true}},
    {"Globals", {.links = true}},
    {"Aliases", {.links = true}},
    {"opt", {.stage = JLT_STAGE_OPT, .zone = JLT_ZONE_PIPELINE}},
    {"codegen", {.stage = JLT_STAGE_EMIT, .zone = JLT_ZONE_PIPELINE}},
    {"PerFunctionPasses",
     {.stage = JLT_STAGE_OPT, .zone = JLT_ZONE_PIPELINE, .marks_passes = true}},
    {"PerModulePasses", {.stage = JLT_STAGE_OPT, .zone = JLT_ZONE_PIPELINE, .marks_passes = true}},
    {"CodeGenPasses", {.stage = JLT_STAGE_EMIT, .zone = JLT_ZONE_PIPELINE, .marks_passes = true}},
    {"OptModule", {.role = JLT_ROLE_MODULE, .zone = JLT_ZONE_PIPELINE}},
    {"OptFunction", {.role = JLT_ROLE_SYMBOL, .zone = JLT_ZONE_PIPELINE}},
    {"RunPass", {.role = JLT_ROLE_PASS}},
    {"RunLoopPass", {.role = JLT_ROLE_PASS}},
    {"FunctionToLoopPassAdaptor*", {.role = JLT_ROLE_UNIT, .stage = JLT_STAGE_LOOPS}},
};

static const char *const stage_subsystems[JLT_STAGES] = {[JLT_STAGE_FRONT] = "FRONTEND",
                                                         [JLT_STAGE_OPT] = "LLVM_OPT",
                                                         [JLT_STAGE_LOOPS] = "LLVM_OPT",
                                                         [JLT_STAGE_EMIT] = "LLVM_EMIT",
                                                         [JLT_STAGE_LINK] = "LLVM_LINK"};

/* A trace does not mark analyses, but LLVM names them regularly. */
static bool is_analysis(const char *name) {
    static const char *const endings[] = {"Analysis", "AA", "AAManager", "Proxy"};
    size_t stem = strcspn(name, "<");
    if (fnmatch("ShouldRunExtra*", name, 0) == 0)
        return true;
    for (size_t i = 0; i < COUNT(endings); i++) {
        size_t length = strlen(endings[i]);
        if (stem >= length && memcmp(name + stem - length, endings[i], length) == 0)
            return true;
    }
    return false;
}

jlt_clang_event jlt_clang_event_classify(const char *name) {
    jlt_clang_event kind = {.role = JLT_ROLE_UNIT};
    /* A pass that has an event of its own is named after its class. */
    if (name[strcspn(name, " <(")] == ' ')
        kind = (jlt_clang_event){.links = true};
    else if (is_analysis(name))
        kind.role = JLT_ROLE_ANALYSED;
    for (size_t i = 0; i < COUNT(rules); i++) {
        if (fnmatch(rules[i].pattern, name, 0) == 0) {
            kind = rules[i].kind;
            break;
        }
    }
    kind.on_module = kind.role == JLT_ROLE_MODULE || fnmatch("ModuleTo*Adaptor", name, 0) == 0;
    if (jlt_pass_only_runs_passes(name))
        kind.zone = JLT_ZONE_PIPELINE;
    return kind;
}

jlt_clang_event jlt_clang_pass_classify(const char *name) {
    return (jlt_clang_event){.zone = fnmatch("* Pass Manager", name, 0) == 0 ? JLT_ZONE_PIPELINE
                                                                             : NULL};
}

const char *jlt_clang_event_subsystem(const jlt_clang_event *event, jlt_stage stage) {
    if (event->role == JLT_ROLE_ANALYSED && stage != JLT_STAGE_FRONT)
        return "LLVM_ANALYSIS";
    if (event->links && stage == JLT_STAGE_OPT)
        stage = JLT_STAGE_LINK;
    return event->subsystem ? event->subsystem : stage_subsystems[stage];
}
