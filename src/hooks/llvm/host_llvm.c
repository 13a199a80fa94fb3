#include "hooks/llvm/host_llvm.h"

#include "hooks/cpu/cpu.h"
#include "hooks/elf/elf.h"

#include <dlfcn.h>
#include <string.h>

static void *library;

static void *find(const char *name) {
    return dlsym(library, name);
}

/* LLVM-C has no version call before 16. The file is libLLVM-15jl.so, or libLLVM.so.18.1jl. */
static int read_major_version(const char *path) {
    void (*get_version)(unsigned *, unsigned *, unsigned *) = find("LLVMGetVersion");
    const char *digits = strpbrk(basename(path), "0123456789");
    unsigned major = digits ? (unsigned)strtoul(digits, NULL, 10) : 0, minor, patch;
    if (get_version)
        get_version(&major, &minor, &patch);
    return (int)major;
}

static void find_type(void *user, const char *id, const void *ids[2]) {
    ids[0] = dlsym(user, id);
    ids[1] = find(id);
}

void host_llvm_open(host_llvm *llvm, void *user) {
    const char *path;
    library = elf_library_holding(dlsym(user, "LLVMGetValueName2"), &path);
    *llvm = (host_llvm){.major = library ? read_major_version(path) : 0};
    if (!(llvm->version = llvm->callbacks.version = jlt_llvm_version_find(llvm->major)))
        return;
#define IMPORT(name) {"LLVM" #name, &llvm->calls.name},
    const elf_import imports[] = {JLT_LLVM_CALLS(IMPORT)};
    llvm->missing = elf_import_all(find, imports, sizeof imports / sizeof *imports);

#define TYPE_ID(type) "_ZN4llvm3Any6TypeIdIPKNS_" type "EE2IdE"
    find_type(user, TYPE_ID("6Module"), llvm->callbacks.module_type);
    find_type(user, TYPE_ID("8Function"), llvm->callbacks.function_type);
    find_type(user, TYPE_ID("13LazyCallGraph3SCC"), llvm->callbacks.scc_type);
}

/* ---- Pipelines ----------------------------------------------------------------------------- */

static cpu_returns_object *real_run_analysis;
static void (*pipeline_runs)(void *callbacks);

/* A pipeline first asks for the analysis that holds the callbacks, after its vtable pointer. */
static void *run_analysis(void *result, void *self, void *module, void *manager) {
    void *callbacks = ((void **)self)[1];
    if (callbacks)
        pipeline_runs(callbacks);
    return cpu_call(real_run_analysis, result, self, module, manager);
}

bool host_llvm_hook_pipeline_runs(void *(*find_symbol)(const char *name),
                                  void (*runs)(void *callbacks)) {
#define MODEL(more)                                                                                \
    "_ZTVN4llvm6detail17AnalysisPassModelINS_6ModuleENS_27PassInstrumentationAnalysisE" more       \
    "NS_15AnalysisManagerIS2_JEE11InvalidatorEJEEE"
    enum { RUN = 4 }; /* after the vtable's two header words and two destructors */
    void **vtable = (void **)find_symbol(MODEL(""));
    vtable = vtable ? vtable : (void **)find_symbol(MODEL("NS_17PreservedAnalysesE"));
    void *entry = cpu_entry_for(run_analysis);
    if (!vtable || !entry)
        return false;
    real_run_analysis = vtable[RUN];
    pipeline_runs = runs;
    return elf_write_pointer(&vtable[RUN], entry);
}

/* ---- The back end -------------------------------------------------------------------------- */

static jlt_pass_slots slots;
static bool (*real_initialise)(void *manager, void *module);
static bool (*real_finalise)(void *manager, void *module);
static void (*report_to)(bool timed);
static void (*run_begins)(LLVMModuleRef module), (*run_ends)(void);
static _Thread_local unsigned open_managers;

/* FPPassManager::doInitialization, which runs after all passes are scheduled and before any runs.
 */
static bool initialise(void *manager, void *module) {
    if (run_begins && open_managers++ == 0)
        run_begins(module);
    report_to(jlt_back_end_time_passes(&slots, manager));
    return real_initialise(manager, module);
}

/* The assembly printer writes the object as its manager is finalised. */
static bool finalise(void *manager, void *module) {
    bool changed = real_finalise(manager, module);
    if (open_managers == 1)
        run_ends();
    open_managers -= open_managers > 0;
    return changed;
}

/* A vtable's symbol points two words before its first method. */
static void **vtable_named(const char *name) {
    void **start = find(name);
    return start ? start + 2 : NULL;
}

enum { NO_SLOT = 24 }; /* more than a pass's base classes have */

static size_t slot_from(size_t slot, void *const *vtable, const char *method_name) {
    const void *method = find(method_name);
    for (; vtable && method && slot < NO_SLOT; slot++)
        if (vtable[slot] == method)
            return slot;
    return NO_SLOT;
}

/* The slots move between releases. They are found by looking for exported methods in the vtables.
 */
bool host_llvm_hook_back_end(void (*report)(bool timed)) {
    void **base = vtable_named("_ZTVN4llvm4PassE");
    void **manager = vtable_named("_ZTVN4llvm13FPPassManagerE");
    size_t hooked = slot_from(0, manager, "_ZN4llvm13FPPassManager16doInitializationERNS_6ModuleE");
    slots.name = slot_from(0, base, "_ZNK4llvm4Pass11getPassNameEv");
    slots.run = slot_from(0, manager, "_ZN4llvm13FPPassManager11runOnModuleERNS_6ModuleE");
    if (hooked == NO_SLOT || slots.name == NO_SLOT || slots.run == NO_SLOT ||
        slots.run != slot_from(0, vtable_named("_ZTVN4llvm19MachineFunctionPassE"),
                               "_ZN4llvm19MachineFunctionPass13runOnFunctionERNS_8FunctionE"))
        return false;
    /* The linker may have merged the methods that return null. A manager overrides only this one.
     */
    slots.as_manager = hooked + 1;
    do
        slots.as_manager =
            slot_from(slots.as_manager + 1, base, "_ZN4llvm4Pass18getAsPMDataManagerEv");
    while (slots.as_manager < slots.run && manager[slots.as_manager] == base[slots.as_manager]);
    report_to = report;
    real_initialise = manager[hooked];
    return slots.as_manager < slots.run && elf_write_pointer(&manager[hooked], initialise);
}

bool host_llvm_hook_back_end_runs(void (*begins)(LLVMModuleRef module), void (*ends)(void)) {
    void **manager = vtable_named("_ZTVN4llvm13FPPassManagerE");
    size_t slot = slot_from(0, manager, "_ZN4llvm13FPPassManager14doFinalizationERNS_6ModuleE");
    if (slot == NO_SLOT)
        return false;
    real_finalise = manager[slot];
    run_ends = ends;
    run_begins = elf_write_pointer(&manager[slot], finalise) ? begins : NULL;
    return run_begins != NULL;
}
