#include "annotate/jitdump.h"

#include "annotate/counts.h"
#include "jl_timing/bytes.h"
#include "jl_timing/perf_format.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Old perf put the code this far into its ELF file, and left it to writers to correct for that. */
enum { OLD_PERF_SHIFT = 64 };

typedef struct reader {
    jlt_jitdump *dump;
    jlt_buffer functions;
    jlt_map numbers;        /* of the functions, by the writer's index */
    jlt_cursor debug_info;  /* the record that waits for its load */
    uint64_t lowest_offset; /* of any line */
} reader;

__attribute__((format(printf, 2, 3))) static bool fail(jlt_jitdump *dump, const char *format, ...) {
    va_list args;
    va_start(args, format);
    vsnprintf(dump->error, sizeof dump->error, format, args);
    va_end(args);
    return false;
}

static bool take(jlt_cursor *from, void *to, size_t size) {
    from->failed |= size > (size_t)(from->end - from->at);
    if (from->failed)
        return false;
    memcpy(to, from->at, size);
    from->at += size;
    return true;
}

static int compare_lines(const void *a, const void *b) {
    const jlt_source_line *x = a, *y = b;
    return x->offset != y->offset ? JLT_ORDER(x->offset, y->offset) : JLT_ORDER(x->order, y->order);
}

static bool read_lines(jlt_buffer *lines, jlt_cursor *from, const jlt_dumped_function *function) {
    jlt_dump_debug_info info;
    if (!take(from, &info, sizeof info))
        return false;
    const char *file = "";
    for (size_t i = 0; i < info.count; i++) {
        jlt_dump_line entry;
        if (!take(from, &entry, sizeof entry) ||
            entry.address - function->address > function->size + OLD_PERF_SHIFT)
            return false;
        const char *named = jlt_get_string(from);
        file = strcmp(named, "\xff") == 0 ? file : named; /* the format's ditto mark */
        jlt_source_line line = {entry.address - function->address, i, file, entry.line};
        jlt_put_bytes(lines, &line, sizeof line);
    }
    return !from->failed;
}

/*
 * The V8 in Node 20 can take a file's name from freed memory: the length is right, but zeros lie
 * within it. The function is called "NAME FILE:LINE:COLUMN", so if all entries are as long as that
 * file makes them, it is written back into the dump's bytes.
 */
static bool mend_file_names(jlt_cursor record, const char *function) {
    enum { PADDING = 8 };
    jlt_dump_debug_info info;
    const char *end = strrchr(function, ':');
    end = end ? memrchr(function, ':', (size_t)(end - function)) : NULL;
    if (!end || !take(&record, &info, sizeof info) || !info.count)
        return false;
    size_t room = (size_t)(record.end - record.at);
    for (const char *space = function; (space = memchr(space, ' ', (size_t)(end - space)));) {
        size_t length = (size_t)(end - ++space), stride = sizeof(jlt_dump_line) + length + 1;
        if (info.count > room / stride || room - info.count * stride >= PADDING)
            continue;
        for (size_t i = 0; i < info.count; i++)
            memcpy((uint8_t *)record.at + i * stride + sizeof(jlt_dump_line), space, length);
        return true;
    }
    return false;
}

static bool read_whole_table(jlt_buffer *lines, jlt_cursor record,
                             const jlt_dumped_function *function) {
    size_t before = lines->size;
    bool whole = read_lines(lines, &record, function);
    lines->size = whole ? lines->size : before;
    return whole;
}

static void attach_lines(reader *r, jlt_dumped_function *function) {
    jlt_buffer *lines = &r->dump->lines;
    function->first_line = JLT_ITEM_COUNT(*lines, jlt_source_line);
    if (r->debug_info.at && !read_whole_table(lines, r->debug_info, function) &&
        !(mend_file_names(r->debug_info, function->name) &&
          read_whole_table(lines, r->debug_info, function)))
        r->dump->bad_line_tables++;
    r->debug_info = (jlt_cursor){0};
    function->line_count = JLT_ITEM_COUNT(*lines, jlt_source_line) - function->first_line;
    if (!function->line_count)
        return;
    jlt_source_line *first = JLT_ITEMS(*lines, jlt_source_line) + function->first_line;
    qsort(first, function->line_count, sizeof *first, compare_lines);
    if (first->offset < r->lowest_offset)
        r->lowest_offset = first->offset;
}

static void begin_stay(reader *r, jlt_dumped_function *function, size_t number, uint64_t address,
                       uint64_t time) {
    function->last_placement = JLT_ITEM_COUNT(r->dump->placements, jlt_placement);
    jlt_placement placement = {address, address + function->size, time, UINT64_MAX,
                               number,  function->last_placement};
    jlt_put_bytes(&r->dump->placements, &placement, sizeof placement);
}

/* A writer may pad the record after the name, so the code is found from the end. */
static bool read_load(reader *r, jlt_cursor from) {
    jlt_dump_load load;
    if (!take(&from, &load, sizeof load))
        return false;
    jlt_dumped_function function = {
        .name = jlt_get_string(&from), .address = load.address, .size = load.size};
    if (from.failed || load.size > (size_t)(from.end - from.at) ||
        load.address > UINT64_MAX - load.size)
        return false;
    function.code = from.end - load.size;
    attach_lines(r, &function);
    size_t number = JLT_ITEM_COUNT(r->functions, jlt_dumped_function);
    begin_stay(r, &function, number, load.address, load.record.time);
    jlt_put_bytes(&r->functions, &function, sizeof function);
    jlt_count *known = jlt_counts_at(&r->numbers, load.index);
    r->functions.failed |= !known || r->dump->placements.failed;
    if (known)
        known->count = number;
    return true;
}

static bool read_move(reader *r, jlt_cursor from) {
    jlt_dump_move move;
    const jlt_count *known =
        take(&from, &move, sizeof move) ? jlt_counts_find(&r->numbers, move.index) : NULL;
    if (!known || !r->functions.data)
        return !from.failed;
    jlt_dumped_function *function = JLT_ITEMS(r->functions, jlt_dumped_function) + known->count;
    if (move.to > UINT64_MAX - function->size)
        return false;
    JLT_ITEMS(r->dump->placements, jlt_placement)
    [function->last_placement].until = move.record.time;
    begin_stay(r, function, known->count, move.to, move.record.time);
    return true;
}

static bool read_records(reader *r, size_t start) {
    jlt_jitdump *dump = r->dump;
    jlt_dump_record record;
    for (size_t at = start; at < dump->bytes.size && !r->functions.failed; at += record.size) {
        jlt_cursor rest = {dump->bytes.data + at, dump->bytes.data + dump->bytes.size, false};
        if (!take(&rest, &record, sizeof record) || record.size > dump->bytes.size - at) {
            dump->cut_at = at;
            break;
        }
        jlt_cursor content = {dump->bytes.data + at, dump->bytes.data + at + record.size, false};
        if (record.size < sizeof record ||
            (record.type == JLT_DUMP_LOAD && !read_load(r, content)) ||
            (record.type == JLT_DUMP_MOVE && !read_move(r, content)))
            return fail(dump, "the jitdump is damaged at offset %zu; record again", at);
        if (record.type == JLT_DUMP_DEBUG_INFO)
            r->debug_info = content;
        if (record.type == JLT_DUMP_LOAD || record.type == JLT_DUMP_MOVE) {
            dump->first_time = dump->first_time ? dump->first_time : record.time;
            dump->last_time = record.time;
        }
    }
    return true;
}

static bool read_header(jlt_jitdump *dump, jlt_dump_header *header) {
    size_t have = dump->bytes.size < sizeof *header ? dump->bytes.size : sizeof *header;
    if (have)
        memcpy(header, dump->bytes.data, have);
    if (header->magic == __builtin_bswap32(JLT_DUMP_MAGIC))
        return fail(dump, "the jitdump has the other byte order; read it where it was written");
    if (have >= sizeof header->magic && header->magic != JLT_DUMP_MAGIC)
        return fail(dump, "not a jitdump: offset 0 does not hold its signature");
    if (have < sizeof *header || header->size > dump->bytes.size)
        return fail(dump, "the jitdump is cut short at offset %zu, inside its header; record again",
                    dump->bytes.size);
    if (header->size < sizeof *header || header->version > JLT_DUMP_VERSION + 1)
        return fail(dump, "the jitdump has an unknown header, of version %" PRIu32,
                    header->version);
    if (header->flags & JLT_DUMP_CYCLE_STAMPS)
        return fail(dump, "the jitdump is stamped with CPU cycles; record again without "
                          "JITDUMP_USE_ARCH_TIMESTAMP");
    dump->pid = header->pid;
    dump->elf_machine = header->elf_machine;
    return true;
}

/* Returns the cause of a failure, or NULL. */
static const char *load_file(jlt_buffer *bytes, const char *path) {
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return strerror(errno);
    struct stat info;
    bool regular = fstat(fd, &info) == 0 && S_ISREG(info.st_mode);
    bytes->capacity = regular ? (size_t)info.st_size : 0;
    int error = (bytes->data = malloc(bytes->capacity + !bytes->capacity)) ? 0 : ENOMEM;
    for (ssize_t got = 1; !error && got && bytes->size < bytes->capacity;) {
        got = read(fd, bytes->data + bytes->size, bytes->capacity - bytes->size);
        if (got < 0)
            error = errno;
        else
            bytes->size += (size_t)got;
    }
    close(fd);
    return !regular ? "it must be a regular file" : error ? strerror(error) : NULL;
}

static int compare_symbols(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* A pair that is cut short is left out. False when out of memory. */
static bool rename_functions(jlt_jitdump *dump) {
    jlt_buffer symbols = {0};
    jlt_cursor from = {dump->names.data, dump->names.data + dump->names.size, false};
    while (!from.failed) {
        const char *symbol = jlt_get_string(&from);
        if (*jlt_get_string(&from))
            jlt_put_bytes(&symbols, (const void *)&symbol, sizeof symbol);
    }
    size_t count = JLT_ITEM_COUNT(symbols, const char *);
    if (count)
        qsort(symbols.data, count, sizeof(const char *), compare_symbols);
    for (size_t i = 0; count && i < dump->function_count; i++) {
        const char **name = &dump->functions[i].name;
        const char **symbol = (const char **)bsearch((const void *)name, symbols.data, count,
                                                     sizeof(const char *), compare_symbols);
        if (symbol)
            *name = *symbol + strlen(*symbol) + 1;
    }
    free(symbols.data);
    return !symbols.failed;
}

static bool read_names(jlt_jitdump *dump, const char *dump_path) {
    char path[PATH_MAX + sizeof JLT_DUMP_NAMES];
    snprintf(path, sizeof path, "%s" JLT_DUMP_NAMES, dump_path);
    if (access(path, F_OK) != 0)
        return true;
    const char *fault = load_file(&dump->names, path);
    if (!fault && !rename_functions(dump))
        fault = strerror(ENOMEM);
    return !fault || fail(dump, "cannot read the " JLT_DUMP_NAMES " file beside it: %s", fault);
}

bool jlt_jitdump_read(const char *path, jlt_jitdump *dump) {
    *dump = (jlt_jitdump){0};
    reader r = {.dump = dump, .lowest_offset = UINT64_MAX};
    jlt_dump_header header = {0};
    const char *fault = load_file(&dump->bytes, path);
    bool whole = fault ? fail(dump, "%s", fault)
                       : read_header(dump, &header) && read_records(&r, header.size);
    jlt_map_clear(&r.numbers);
    dump->functions = JLT_ITEMS(r.functions, jlt_dumped_function);
    dump->function_count = JLT_ITEM_COUNT(r.functions, jlt_dumped_function);
    /* The header does not tell, but no correct writer starts all its tables just there. */
    dump->line_shift = r.lowest_offset == OLD_PERF_SHIFT ? OLD_PERF_SHIFT : 0;
    if (whole && !r.functions.failed && !dump->lines.failed && !dump->placements.failed)
        dump->map = jlt_code_map_create(JLT_ITEMS(dump->placements, jlt_placement),
                                        JLT_ITEM_COUNT(dump->placements, jlt_placement));
    return whole && (dump->map ? read_names(dump, path) : fail(dump, "%s", strerror(ENOMEM)));
}

void jlt_jitdump_clear(jlt_jitdump *dump) {
    jlt_code_map_free(dump->map);
    free(dump->functions);
    free(dump->bytes.data);
    free(dump->names.data);
    free(dump->lines.data);
    free(dump->placements.data);
    *dump = (jlt_jitdump){0};
}

const jlt_source_line *jlt_jitdump_line(const jlt_jitdump *dump,
                                        const jlt_dumped_function *function, uint64_t offset) {
    const jlt_source_line *lines = JLT_ITEMS(dump->lines, jlt_source_line);
    size_t low = function->first_line, high = low + function->line_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (lines[middle].offset <= offset + dump->line_shift)
            low = middle + 1;
        else
            high = middle;
    }
    return low > function->first_line && lines[low - 1].line > 0 ? &lines[low - 1] : NULL;
}
