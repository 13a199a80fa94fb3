/* Any bytes are read or refused with a cause, and what is read can be looked up and disassembled.
 */
#include "annotate/disassembly.h"
#include "fuzz/fuzz.h"
#include "llvm_plugin/plugin.h"

static void check_listing(const jlt_jitdump *dump, const jlt_dumped_function *function) {
    static jlt_disassembler disassembler = {.plugin = &jlt_llvm_plugin};
    const jlt_count hit = {function->size / 2, 1, 0};
    jlt_sampled_symbol symbol = {.dump = dump, .function = function, .hits = &hit, .hit_count = 1};
    if (!function->size || jlt_disassemble(&disassembler, &symbol))
        return;
    uint64_t samples = 0;
    for (size_t i = 0; i < disassembler.count; i++)
        samples += disassembler.instructions[i].samples;
    if (samples != 1)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    jlt_jitdump dump;
    bool whole = jlt_jitdump_read(fuzz_file(data, size), &dump);
    if (whole == (dump.error[0] != '\0'))
        abort();
    for (size_t i = 0; whole && i < JLT_ITEM_COUNT(dump.placements, jlt_placement); i++) {
        const jlt_placement *placed = JLT_ITEMS(dump.placements, jlt_placement) + i;
        const jlt_placement *found = jlt_code_map_find(dump.map, placed->start, placed->from);
        if (found && placed->start - found->start >= dump.functions[found->function].size)
            abort();
    }
    for (size_t i = 0; whole && i < dump.function_count; i++)
        check_listing(&dump, &dump.functions[i]);
    jlt_jitdump_clear(&dump);
    return 0;
}
