#include "annotate/disassembly.h"

#include "jl_timing/bytes.h"

#include <inttypes.h>

/* Lines up the operands, and gives a branch within the function as the listing numbers it. */
static void tidy(jlt_instruction *out, char *text, uint64_t target, uint64_t size) {
    text += strspn(text, " \t");
    char *last_tab = strrchr(text, '\t');
    for (char *at = text; *at; at++)
        if (*at == '\t' || *at == '\n')
            *at = at == last_tab ? '\0' : ' ';
    if (!last_tab)
        snprintf(out->text, sizeof out->text, "%.100s", text);
    else if (target < size && strncmp(last_tab + 1, "0x", 2) == 0)
        snprintf(out->text, sizeof out->text, "%-9.40s +%" PRIx64, text, target);
    else
        snprintf(out->text, sizeof out->text, "%-9.24s %.84s", text, last_tab + 1);
}

/* Returns the length, which is at least 1 and at most `room`. */
static uint64_t decode(jlt_disassembler *d, const jlt_machine_code *code, uint64_t room,
                       jlt_instruction *out) {
    jlt_decoded decoded = {.branch_target = code->address + code->size};
    uint64_t length =
        d->plugin->decode(code->bytes + out->offset, room, code->address + out->offset, &decoded);
    if (length) {
        tidy(out, decoded.text, decoded.branch_target - code->address, code->size);
        return length;
    }
    snprintf(out->text, sizeof out->text, "%-9s 0x%02x", ".byte", code->bytes[out->offset]);
    return 1;
}

/* Data among the code can put the decoder out of step. A sample is at an instruction's start. */
static void decode_all(jlt_disassembler *d, const jlt_sampled_symbol *symbol,
                       const jlt_machine_code *code) {
    const jlt_count *hit = symbol->hits, *end = hit + symbol->hit_count;
    for (uint64_t offset = 0; offset < code->size && (hit < end || !code->open_ended);) {
        jlt_instruction instruction = {.offset = offset};
        if (hit < end && (uint32_t)hit->key == offset)
            instruction.samples = hit++->count;
        if (symbol->function)
            instruction.source = jlt_jitdump_line(symbol->dump, symbol->function, offset);
        offset +=
            decode(d, code, (hit < end ? (uint32_t)hit->key : code->size) - offset, &instruction);
        jlt_put_bytes(&d->buffer, &instruction, sizeof instruction);
    }
}

static const char *find_code(jlt_disassembler *d, const jlt_sampled_symbol *symbol,
                             jlt_machine_code *code) {
    const jlt_dumped_function *function = symbol->function;
    if (function) {
        *code = (jlt_machine_code){function->code, function->address, function->size,
                                   symbol->dump->elf_machine, false};
        return NULL;
    }
    if (symbol->in_file)
        return jlt_library_code(&d->library, d->samples, symbol, code);
    return !symbol->named                       ? "no symbol covers these addresses"
           : symbol->kind == JLT_KIND_KERNEL    ? "it is in the kernel"
           : symbol->kind == JLT_KIND_GENERATED ? "a perf map holds no code; use a jitdump"
                                                : "the recording does not say where its file lay";
}

const char *jlt_disassemble(jlt_disassembler *d, const jlt_sampled_symbol *symbol) {
    jlt_machine_code code;
    d->buffer.size = d->count = 0;
    const char *fault = find_code(d, symbol, &code);
    if (fault)
        return fault;
    if (!d->plugin && !(d->plugin = d->load(&fault)))
        return fault;
    if (!d->plugin->choose_machine(code.elf_machine))
        return "there is no disassembler for its machine";
    decode_all(d, symbol, &code);
    if (d->buffer.failed)
        return "out of memory";
    d->instructions = JLT_ITEMS(d->buffer, jlt_instruction);
    d->count = JLT_ITEM_COUNT(d->buffer, jlt_instruction);
    return NULL;
}

void jlt_disassembler_clear(jlt_disassembler *d) {
    jlt_library_close(&d->library);
    free(d->buffer.data);
    *d = (jlt_disassembler){0};
}
