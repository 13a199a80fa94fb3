/* LLVM-C has no reader of DWARF. */
#include "pipeline/loaded_code.h"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>

using namespace llvm;

void jlt_bridge_each_line(const void *object, size_t size, jlt_line_visitor *visit, void *context) {
    MemoryBufferRef bytes(StringRef(static_cast<const char *>(object), size), "");
    auto file = expectedToOptional(object::ObjectFile::createELFObjectFile(bytes));
    if (!file)
        return;
    /* A line table's addresses count from the start of its section, so nothing needs moving. */
    auto dwarf = DWARFContext::create(**file, DWARFContext::ProcessDebugRelocations::Ignore);
    DWARFDataExtractor section(dwarf->getDWARFObj().getLineSection().Data,
                               (*file)->isLittleEndian(), (*file)->getBytesInAddress());
    DWARFDebugLine::LineTable table;
    uint64_t start = 0;
    consumeError(table.parse(section, &start, *dwarf, nullptr, consumeError));
    std::string path;
    unsigned current = 0;
    for (const DWARFDebugLine::Row &row : table.Rows) {
        if (row.File != current)
            table.getFileNameByIndex(current = row.File, "",
                                     DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath, path);
        visit(context, row.Address.Address, path.c_str(), row.Line);
    }
}
