/*
 * Joins the maps of longest.bt into CSV. bpftrace prints them as
 *
 *     @count[ID]: NUMBER
 *     @max_ns[ID]: NUMBER
 *     @name[ID, OFFSET, LENGTH]: BYTES
 *
 * Its JSON is no alternative: 0.17 garbles every byte above 127.
 */
#include "cli/trace.h"
#include "jl_timing/snapshot.h"

#include <inttypes.h>
#include <stdlib.h>
#include <utf8proc.h>
#include <uthash.h>

typedef struct instance {
    uint64_t id, count, max_ns;
    char *name;
    size_t length;
    UT_hash_handle hh;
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

static instance *find_instance(instance **table, uint64_t id) {
    instance *found;
    HASH_FIND(hh, *table, &id, sizeof id, found);
    if (found)
        return found;
    found = calloc(1, sizeof *found);
    if (found) {
        found->id = id;
        HASH_ADD(hh, *table, id, sizeof id, found);
    }
    return found;
}

/* Pieces come in any order. One that a full map lost leaves zeros, which end the name. */
static bool take_piece(const char **at, instance *row) {
    uint64_t offset, length;
    if (!take_number(at, ", ", &offset) || !take_number(at, ", ", &length) ||
        !trace_starts_with(*at, "]: "))
        return false;
    *at += strlen("]: ");
    if (strnlen(*at, length) < length)
        return false;
    if (offset + length > row->length) {
        char *grown = realloc(row->name, offset + length + 1);
        if (!grown)
            return false;
        memset(grown + row->length, 0, offset + length + 1 - row->length);
        row->name = grown;
        row->length = offset + length;
    }
    if (length)
        memcpy(row->name + offset, *at, length);
    *at += length;
    return true;
}

static bool take_entry(const char **at, instance **table) {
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

static int longest_first(const instance *a, const instance *b) {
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
    instance *table = NULL;
    int status = CLI_OK;
    while (status == CLI_OK && *(maps += strspn(maps, "\n"))) {
        const char *entry = maps;
        if (!take_entry(&maps, &table))
            status = cli_error("cannot make a CSV row of bpftrace's \"%.*s\"",
                               (int)strcspn(entry, "\n"), entry);
    }

    HASH_SORT(table, longest_first);
    instance *row = table;
    HASH_CLEAR(hh, table);
    fputs("instance,id,count,max_ns\r\n", out);
    while (row) {
        jlt_csv_write_text(whole_characters(row->name), out);
        fprintf(out, ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 "\r\n", row->id, row->count, row->max_ns);
        instance *next = row->hh.next;
        free(row->name);
        free(row);
        row = next;
    }
    return status;
}
