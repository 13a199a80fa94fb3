/*
 * Joins the maps of longest.bt into CSV. bpftrace prints them as
 *
 *     @count[ID]: NUMBER
 *     @max_ns[ID]: NUMBER
 *     @name[ID, OFFSET, LENGTH]: BYTES
 *
 * Its JSON is no alternative: 0.17 garbles every byte above 127.
 */
#include "jl_timing/snapshot.h"
#include "launch/trace/parts.h"
#include "map/map.h"

#include <inttypes.h>
#include <stdlib.h>
#include <utf8proc.h>

typedef struct instance {
    uint64_t id, count, max_ns;
    jlt_buffer name;
} instance;

/* Takes `before` and the number after it, and moves on. */
static bool take_number(const char **at, const char *before, uint64_t *number) {
    if (!trace_starts_with(*at, before))
        return false;
    char *end;
    *number = strtoull(*at + strlen(before), &end, 10);
    *at = end;
    return true;
}

static instance *find_instance(jlt_map *table, uint64_t id) {
    instance *found = jlt_map_at(table, &id, sizeof id, sizeof *found);
    if (found)
        found->id = id;
    return found;
}

/* Pieces come in any order. One that a full map lost leaves zeros, which end the name. */
static bool take_piece(const char **at, instance *row) {
    uint64_t offset, length;
    if (!take_number(at, ", ", &offset) || !take_number(at, ", ", &length) ||
        !trace_starts_with(*at, "]: "))
        return false;
    *at += strlen("]: ");
    if (offset > JLT_MAX_NAME_BYTES || strnlen(*at, length) < length)
        return false;
    while (!row->name.failed && row->name.size <= offset + length)
        jlt_put_string(&row->name, "");
    if (row->name.failed)
        return false;
    memcpy(row->name.data + offset, *at, length);
    *at += length;
    return true;
}

static bool take_entry(const char **at, jlt_map *table) {
    uint64_t id;
    instance *row;
    if (take_number(at, "@count[", &id))
        return (row = find_instance(table, id)) && take_number(at, "]: ", &row->count);
    if (take_number(at, "@max_ns[", &id))
        return (row = find_instance(table, id)) && take_number(at, "]: ", &row->max_ns);
    /* The script clears this map, but a signal can make bpftrace skip that. */
    if (take_number(at, "@named[", &id))
        return take_number(at, "]: ", &id);
    return take_number(at, "@name[", &id) && (row = find_instance(table, id)) &&
           take_piece(at, row);
}

static int longest_first(const void *left, const void *right) {
    const instance *a = left, *b = right;
    if (a->max_ns != b->max_ns)
        return a->max_ns > b->max_ns ? -1 : 1;
    return a->id < b->id ? -1 : 1;
}

/* The script's limit may have cut the name inside a character. */
static const char *whole_characters(char *name) {
    if (!name)
        return "";
    uint8_t *at = (uint8_t *)name;
    utf8proc_int32_t code;
    for (utf8proc_ssize_t size; *at && (size = utf8proc_iterate(at, -1, &code)) > 0;)
        at += size;
    *at = '\0';
    return name;
}

int trace_csv_write(const char *maps, FILE *out) {
    jlt_map table = {0};
    int status = JLT_LAUNCH_OK;
    while (status == JLT_LAUNCH_OK && *(maps += strspn(maps, "\n"))) {
        const char *entry = maps;
        if (!take_entry(&maps, &table))
            status = jlt_launch_error("cannot make a CSV row of bpftrace's \"%.*s\"",
                                      (int)strcspn(entry, "\n"), entry);
    }

    jlt_buffer sorted = {0};
    for (const instance *row = jlt_map_first(&table); row; row = jlt_map_next(row))
        jlt_put_bytes(&sorted, row, sizeof *row);
    instance *rows = JLT_ITEMS(sorted, instance);
    size_t count = JLT_ITEM_COUNT(sorted, instance);
    if (count)
        qsort(rows, count, sizeof *rows, longest_first);
    fputs("instance,id,count,max_ns\r\n", out);
    for (const instance *row = rows; count--; row++) {
        jlt_csv_write_text(whole_characters((char *)row->name.data), out);
        fprintf(out, ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 "\r\n", row->id, row->count, row->max_ns);
    }
    for (const instance *row = jlt_map_first(&table); row; row = jlt_map_next(row))
        free(row->name.data);
    jlt_map_clear(&table);
    free(sorted.data);
    return sorted.failed ? jlt_launch_error("out of memory") : status;
}
