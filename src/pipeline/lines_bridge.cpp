/* LLVM-C has no reader of DWARF. */
#include "pipeline/loaded_code.h"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>

using namespace llvm;

void jlt_bridge_each_line(const char *bytes, size_t size, jlt_line_visitor *visit, void *context) {
    /* Up to DWARF 4 a line table needs no other section, so an empty context serves them all. */
    thread_local auto dwarf = DWARFContext::create({}, sizeof(void *));
    DWARFDataExtractor section(StringRef(bytes, size), sys::IsLittleEndianHost, sizeof(void *));
    thread_local DWARFDebugLine::LineTable table; /* parsing clears it, and keeps its memory */
    uint64_t start = 0;
    consumeError(table.parse(section, &start, *dwarf, nullptr, consumeError));
    thread_local std::string path;
    path.clear();
    unsigned current = 0;
    for (const DWARFDebugLine::Row &row : table.Rows) {
        if (row.File != current)
            table.getFileNameByIndex(current = row.File, "",
                                     DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath, path);
        visit(context, row.Address.Address, path.c_str(), row.Line);
    }
}
