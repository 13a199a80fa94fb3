#include "pipeline/line_table.h"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/StringSaver.h>

extern "C" {
#include "jl_timing/bytes.h"
}

using namespace llvm;

namespace {

// The rows of the first sequence. The paths that they point to are kept in `paths`.
void put_rows(const DWARFDebugLine::LineTable &table, UniqueStringSaver &paths, jlt_buffer *lines) {
    for (const DWARFDebugLine::Row &row : table.Rows) {
        if (row.EndSequence)
            return;
        std::string path;
        // Line 0 marks code that LLVM merged from several lines. It stays with the line before.
        if (!row.Line ||
            !table.getFileNameByIndex(
                row.File, "", DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath, path))
            continue;
        // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): a saved string ends with a NUL
        const char *file = paths.save(path).data();
        jlt_code_line line = {uint32_t(row.Address.Address), int(row.Line), file};
        jlt_put_bytes(lines, &line, sizeof line);
    }
}

void put_lines(StringRef bytes, UniqueStringSaver &paths, jlt_buffer *lines) {
    auto file = object::ObjectFile::createObjectFile(MemoryBufferRef(bytes, ""));
    if (!file)
        return consumeError(file.takeError());
    auto dwarf = DWARFContext::create(**file, DWARFContext::ProcessDebugRelocations::Process,
                                      nullptr, "", consumeError, consumeError);
    if (dwarf->getNumCompileUnits())
        if (const auto *table = dwarf->getLineTableForUnit(dwarf->getUnitAtIndex(0)))
            put_rows(*table, paths, lines);
}

} // namespace

jlt_code_id jlt_code_load_with_lines(jlt_subject subject, const void *address, size_t size,
                                     const char *object, size_t object_size) {
    BumpPtrAllocator memory;
    UniqueStringSaver paths(memory);
    jlt_buffer lines = {};
    if (jlt_code_wanted() & JLT_CODE_LINES)
        put_lines({object, object_size}, paths, &lines);
    jlt_code_id id = jlt_code_load(subject, address, size, nullptr, JLT_ITEMS(lines, jlt_code_line),
                                   JLT_ITEM_COUNT(lines, jlt_code_line));
    free(lines.data);
    return id;
}
