/* Names and line tables, for gdb and perf. DWARF 4 keeps file names inside the line table. */
#include "codegen/emit/emitter.h"

#include <llvm-c/DebugInfo.h>

static LLVMMetadataRef file_of(jlt_emitter *e, const jlt_source *source) {
    const char *name = basename(source->full_path);
    size_t folder = (size_t)(name - source->full_path);
    return LLVMDIBuilderCreateFile(e->lines, name, strlen(name), source->full_path,
                                   folder - (folder > 1));
}

static void add_flag(jlt_emitter *e, const char *name, unsigned value) {
    LLVMAddModuleFlag(
        e->module, LLVMModuleFlagBehaviorWarning, name, strlen(name),
        LLVMValueAsMetadata(LLVMConstInt(LLVMInt32TypeInContext(e->context), value, false)));
}

void jlt_emit_lines_begin(jlt_emitter *e) {
    e->lines = LLVMCreateDIBuilder(e->module);
    add_flag(e, "Debug Info Version", LLVMDebugMetadataVersion());
    add_flag(e, "Dwarf Version", 4);
    /* Without a folder of its own, the unit gives each file's in full. */
    LLVMDIBuilderCreateCompileUnit(e->lines, LLVMDWARFSourceLanguageJulia,
                                   LLVMDIBuilderCreateFile(e->lines, "julia", 5, "", 0), "jlt", 3,
                                   true, "", 0, 0, "", 0, LLVMDWARFEmissionFull, 0, false, false,
                                   "", 0, "", 0);
}

void jlt_emit_lines_end(jlt_emitter *e) {
    LLVMDIBuilderFinalize(e->lines);
    LLVMDisposeDIBuilder(e->lines);
}

void jlt_emit_describe(jlt_emitter *e, LLVMValueRef function, const char *name,
                       const jlt_place *place) {
    LLVMMetadataRef file = file_of(e, place->source);
    LLVMMetadataRef type =
        LLVMDIBuilderCreateSubroutineType(e->lines, file, NULL, 0, LLVMDIFlagZero);
    LLVMSetSubprogram(function, LLVMDIBuilderCreateFunction(e->lines, file, name, strlen(name), "",
                                                            0, file, place->line, type, false, true,
                                                            place->line, LLVMDIFlagZero, true));
}

void jlt_emit_line(jlt_emitter *e, const jlt_place *place) {
    LLVMSetCurrentDebugLocation2(
        e->builder, LLVMDIBuilderCreateDebugLocation(e->context, place->line, 0,
                                                     LLVMGetSubprogram(e->function), NULL));
}
