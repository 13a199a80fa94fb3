/* The timeline of made-up builds, whose figures are exact. */
#include "analysis/report/timeline.h"

#include "jl_timing/records.h"
#include "launch/writer.h"
#include "profile/steps.h"
#include "support/test.h"

enum { MS = 1000000, MAKE = 100 };
static const uint64_t epoch = 1700000000000000000;

/* Times are in milliseconds. */
typedef struct planned {
    uint64_t pid, parent, start, end, cpu, core_wait;
    const char *command;
} planned;

static void write_command(jlt_writer *writer, const jlt_profile_process *command) {
    jlt_buffer record = jlt_record_begin(JLT_RECORD_COMMAND);
    jlt_put_varint(&record, command->pid);
    jlt_put_varint(&record, command->parent_pid);
    jlt_put_varint(&record, command->began);
    jlt_put_string(&record, command->command);
    jlt_put_string(&record, command->command);
    jlt_record_seal(&record);
    jlt_writer_note(writer, record);
    record = jlt_record_begin(JLT_RECORD_COMMAND_END);
    jlt_put_varint(&record, command->pid);
    jlt_put_usage(&record, command->last_seen, command->usage, JLT_ENDING_STATUS);
    jlt_record_seal(&record);
    jlt_writer_note(writer, record);
}

/* The first step is the command, and the last has no id. */
static void write_build(const char *path, uint64_t id, const planned *steps) {
    jlt_writer writer;
    jlt_profile_plan plan = {
        .pattern = path, .pid = 1, .role = JLT_ROLE_RECORDING, .id = id, .folder = ""};
    ck_assert_int_eq(jlt_writer_create(&writer, &plan), 0);
    jlt_steps_packer packer = {0};
    uint64_t start = epoch + id * 100000 * MS;
    for (const planned *each = steps; each->pid; each++) {
        jlt_profile_process step = {.pid = each->pid,
                                    .parent_pid = each->parent,
                                    .began = start + each->start * MS,
                                    .last_seen = start + each->end * MS,
                                    .usage.cpu_ns = each->cpu * MS,
                                    .core_wait_ns = each->core_wait * MS,
                                    .has_status = true,
                                    .command = each->command,
                                    .short_command = each->command};
        if (each == steps)
            write_command(&writer, &step);
        jlt_steps_pack(&packer, &step);
    }
    jlt_steps_flush(&packer);
    ck_assert_int_eq(jlt_writer_append(&writer, &packer.records), 0);
    ck_assert_int_eq(jlt_writer_close(&writer), 0);
    jlt_writer_clear(&writer);
    free(packer.records.data);
}

/* Two jobs. c.c has the slot of a.c, and its id too. */
static const planned two_jobs[] = {
    {MAKE, 1, 0, 6000, 0, 0, "make"},
    {101, MAKE, 0, 1000, 1000, 0, "/lib/cc1 a.c a.c"},
    {102, MAKE, 0, 3000, 3000, 0, "cc1 b.c"},
    {101, MAKE, 1000, 5000, 0, 0, "gcc c.c"},
    {103, 101, 1000, 4000, 3000, 0, "cc1 c.c"},
    {104, 101, 4000, 5000, 500, 0, "as"},
    {105, MAKE, 5000, 6000, 1000, 0, "ld /lib/crt1.o a.o b.o c.o"},
    {0},
};

static char *report(const char *options) {
    return test_output(TEST_JLT " report %s | tr -d '\\r'", options);
}

TEST(the_chain_has_only_the_work_that_the_end_depended_on) {
    write_build("p", 1, two_jobs);
    test_assert_contains(report("p"), "p: 6.00 s of wall time and 8.50 s of CPU time, in 7 steps.");
    test_assert_contains(report("p"),
                         "The build waited on\n"
                         "     1.00 s  16.7%    0 ns  1.00 s  cc1 a.c\n"
                         "     3.00 s  50.0%  1.00 s  3.00 s  cc1 c.c\n"
                         "     1.00 s  16.7%  4.00 s  500 ms  as, for gcc c.c\n"
                         "     1.00 s  16.7%  5.00 s  1.00 s  ld a.o b.o and 1 more\n\n");
    ck_assert_ptr_null(strstr(report("p"), "Note:"));
}

TEST(parallelism_is_a_chart_and_a_table) {
    write_build("p", 1, two_jobs);
    test_assert_contains(report("p"),
                         "     2 |##############################\n"
                         "     1 |############################################################\n");
    const char *rows = report("--by parallelism --format csv p");
    test_assert_contains(rows, "start_ns,end_ns,steps,cores\n0,100000000,2.000,2.000\n");
    test_assert_contains(rows, "\n4000000000,4100000000,1.000,0.500\n");
    ck_assert_str_eq(
        report("--format json p | python3 -c 'import json, sys; r = json.load(sys.stdin);"
               " print(r[\"build\"][0][\"work_ns\"], *(len(r[k]) for k in "
               "(\"parallelism\", \"chain\", \"steps\", \"processes\")))'"),
        "9000000000 60 4 7 7\n");
}

static jlt_timeline timeline_of(jlt_dataset **dataset, char *const *paths, int count) {
    jlt_timeline timeline;
    *dataset = jlt_dataset_create();
    ck_assert(jlt_dataset_add_all(*dataset, paths, count));
    ck_assert(jlt_timeline_find(*dataset, &timeline));
    return timeline;
}

TEST(recordings_follow_one_another) {
    write_build("p", 1, two_jobs);
    write_build("q", 2, two_jobs);
    jlt_dataset *dataset;
    jlt_timeline timeline = timeline_of(&dataset, (char *[]){(char *)"p", (char *)"q"}, 2);
    ck_assert_uint_eq(timeline.wall_ns, 12000ULL * MS);
    ck_assert_uint_eq(timeline.chain_ns, timeline.wall_ns);
    jlt_timeline_clear(&timeline);
    jlt_dataset_free(dataset);
}

TEST(a_make_that_waits_for_a_job_slot_is_not_at_work) {
    write_build("p", 1,
                (planned[]){{MAKE, 1, 0, 3000, 0, 0, "make"},
                            {101, MAKE, 0, 2000, 2000, 0, "cc1 a.c"},
                            {102, MAKE, 0, 3000, 5, 0, "make sub"},
                            {103, 102, 2000, 3000, 1000, 0, "cc1 b.c"},
                            {0}});
    ck_assert_str_eq(report("--by step --format csv p | cut -d, -f1,4,10"),
                     "work_ns,chain_ns,step\n2000000000,2000000000,cc1 a.c\n"
                     "1000000000,1000000000,cc1 b.c\n0,,make\n0,,make sub\n");
}

TEST(a_step_that_starts_during_another_waited_on_a_part_of_it) {
    write_build("p", 1,
                (planned[]){{MAKE, 1, 0, 5000, 0, 0, "cargo"},
                            {101, MAKE, 0, 3000, 3000, 0, "rustc a.rs"},
                            {102, MAKE, 1000, 5000, 4000, 0, "rustc b.rs"},
                            {0}});
    test_assert_contains(report("--by step --format csv p | cut -d, -f4,10"),
                         "4000000000,rustc b.rs\n1000000000,rustc a.rs\n");
}

TEST(waiting_for_a_core_is_said_in_every_format) {
    write_build("p", 1,
                (planned[]){{MAKE, 1, 0, 3000, 0, 0, "make"},
                            {101, MAKE, 0, 3000, 1000, 2000, "cc1 a.c"},
                            {0}});
    const char *note = "Steps spent 2.00 s of their 3.00 s (66.7%) waiting for a core.";
    test_assert_contains(report("p"), note);
    test_assert_contains(test_run(TEST_JLT " report --by step --format csv p").err, note);
    test_assert_contains(test_run(TEST_JLT " report --by method --format csv p").err, note);
    test_assert_contains(report("--match a p"), note);
}
