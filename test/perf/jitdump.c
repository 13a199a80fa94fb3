/* The reader of jitdumps and its map of addresses, without perf. */
#include "annotate/jitdump.h"
#include "jl_timing/perf_format.h"
#include "perf/recording.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* What the map must answer, by looking at every placement. */
static const jlt_placement *find_slowly(const jlt_placement *placements, size_t count,
                                        uint64_t address, uint64_t time) {
    const jlt_placement *latest = NULL;
    for (const jlt_placement *placement = placements; placement < placements + count; placement++)
        if (placement->start <= address && address < placement->end && placement->from <= time &&
            (!latest || placement->from > latest->from ||
             (placement->from == latest->from && placement->order > latest->order)))
            latest = placement;
    return latest && time < latest->until ? latest : NULL;
}

TEST(the_map_agrees_with_a_search_of_all_placements) {
    uint64_t seed = 1;
    for (size_t count = 0; count < 60; count++) {
        jlt_placement placements[60];
        for (size_t i = 0; i < count; i++) {
            uint64_t start = 1 + test_random(&seed) % 40, from = 1 + test_random(&seed) % 20;
            uint64_t end = start + test_random(&seed) % 20;
            placements[i] =
                (jlt_placement){start, end, from, i % 3 ? UINT64_MAX : from + i % 7, i, i};
        }
        jlt_code_map *map = jlt_code_map_create(placements, count);
        size_t wrong = 0;
        for (uint64_t address = 0; address < 64; address++)
            for (uint64_t time = 0; time < 30; time++)
                wrong += jlt_code_map_find(map, address, time) !=
                         find_slowly(placements, count, address, time);
        ck_assert_uint_eq(wrong, 0);
        jlt_code_map_free(map);
    }
}

static void copy_fixture(void) {
    test_output("cp " TEST_SOURCE_DIR "/test/perf/fixtures/moved.dump d");
}

static void patch(int offset, const char *bytes) {
    test_output("printf '%s' | dd of=d bs=1 seek=%d conv=notrunc", bytes, offset);
}

TEST(a_move_ends_a_placement_and_keeps_the_lines) {
    copy_fixture();
    jlt_jitdump dump;
    ck_assert(jlt_jitdump_read("d", &dump));
    ck_assert_uint_eq(dump.function_count, 2);
    const jlt_dumped_function *mover = &dump.functions[0];
    ck_assert_str_eq(mover->name, "mover()");
    ck_assert_int_eq(jlt_jitdump_line(&dump, mover, 0)->line, 1);
    ck_assert_int_eq(jlt_jitdump_line(&dump, mover, 14)->line, 5);
    const jlt_placement *before = jlt_code_map_find(dump.map, mover->address, dump.first_time);
    ck_assert_uint_eq(before->function, 0);
    ck_assert_ptr_null(jlt_code_map_find(dump.map, mover->address, before->until));
    ck_assert_uint_eq(jlt_code_map_find(dump.map, mover->address + 6414, before->until)->function,
                      0);
    ck_assert_uint_eq(jlt_code_map_find(dump.map, mover->address, dump.last_time)->function, 1);
    jlt_jitdump_clear(&dump);
}

TEST(a_dump_cut_at_any_byte_keeps_its_whole_records) {
    copy_fixture();
    jlt_jitdump dump;
    ck_assert(jlt_jitdump_read("d", &dump));
    size_t whole_sizes = 0, size = dump.bytes.size;
    jlt_jitdump_clear(&dump);
    for (; size > 0; size--) {
        ck_assert_int_eq(truncate("d", size), 0);
        ck_assert_int_eq(jlt_jitdump_read("d", &dump), size >= 40);
        whole_sizes += size >= 40 && !dump.cut_at;
        jlt_jitdump_clear(&dump);
    }
    ck_assert_uint_eq(whole_sizes, 7); /* after the header, and after each record */
}

static const struct {
    int offset;
    const char *bytes, *error;
} faults[] = {{0, "JiTD", "the other byte order"},
              {4, "\\11", "unknown header, of version 9"},
              {32, "\\1", "JITDUMP_USE_ARCH_TIMESTAMP"},
              {44, "\\0", "damaged at offset 40"},
              {256, "\\377", "damaged at offset 216"}};

LOOP_TEST(a_damaged_dump_is_refused_with_the_cause, sizeof faults / sizeof *faults) {
    copy_fixture();
    patch(faults[_i].offset, faults[_i].bytes);
    jlt_jitdump dump;
    ck_assert(!jlt_jitdump_read("d", &dump));
    test_assert_contains(dump.error, faults[_i].error);
    jlt_jitdump_clear(&dump);
}

TEST(a_bad_line_table_costs_only_its_lines) {
    copy_fixture();
    patch(64, "\\377");
    jlt_jitdump dump;
    ck_assert(jlt_jitdump_read("d", &dump));
    ck_assert_uint_eq(dump.bad_line_tables, 1);
    ck_assert_ptr_null(jlt_jitdump_line(&dump, &dump.functions[0], 4));
    ck_assert_int_eq(jlt_jitdump_line(&dump, &dump.functions[1], 4)->line, 2);
    jlt_jitdump_clear(&dump);
}

TEST(a_file_name_that_v8_took_from_freed_memory_is_mended) {
    static const char name[] = "JS:*get x /a b.js:1:15", spoilt[] = "\x08.\0\0\0js";
    jlt_dump_header header = {JLT_DUMP_MAGIC, 1, sizeof header, 62, 0, 1, 0, 0};
    jlt_dump_debug_info info = {{JLT_DUMP_DEBUG_INFO, sizeof info + 2 * 24, 1}, 4096, 2};
    jlt_dump_load load = {
        {JLT_DUMP_LOAD, sizeof load + sizeof name + 2, 1}, 1, 1, 4096, 4096, 2, 0};
    FILE *file = fopen("d", "wb");
    ck_assert_ptr_nonnull(file);
    fwrite(&header, sizeof header, 1, file);
    fwrite(&info, sizeof info, 1, file);
    for (int i = 0; i < 2; i++) {
        fwrite(&(jlt_dump_line){4096 + 64 + i, 7 + i, 0}, sizeof(jlt_dump_line), 1, file);
        fwrite(spoilt, sizeof spoilt, 1, file);
    }
    fwrite(&load, sizeof load, 1, file);
    fwrite(name, sizeof name, 1, file);
    fputs("\x90\xc3", file);
    fclose(file);

    jlt_jitdump dump;
    ck_assert(jlt_jitdump_read("d", &dump));
    for (int i = 0; i < 2; i++) {
        ck_assert_int_eq(jlt_jitdump_line(&dump, dump.functions, i)->line, 7 + i);
        ck_assert_str_eq(jlt_jitdump_line(&dump, dump.functions, i)->file, "/a b.js");
    }
    jlt_jitdump_clear(&dump);
}
