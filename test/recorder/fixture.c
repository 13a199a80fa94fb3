#include "recorder/fixture.h"

#include <fcntl.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static _Thread_local uint64_t fake_time = 1000;

static uint64_t fake_now(void) {
    return fake_time;
}

void start_with_fake_clock(void) {
    jlt_clock_set(fake_now);
    jlt_start();
}

void spend(uint64_t ns) {
    fake_time += ns;
}

jlt_subject subject(const char *instance) {
    char method[64];
    snprintf(method, sizeof method, "%.*s", (int)strcspn(instance, "("), instance);
    return jlt_subject_intern(instance, method, "test.jl", 1);
}

void span(const char *zone, jlt_subject on, uint64_t ns) {
    jlt_block block = jlt_block_begin_named("TEST", zone, on);
    spend(ns);
    jlt_block_end(block);
}

jlt_row figures(const char *instance, const char *zone) {
    jlt_snapshot *snapshot = jlt_snapshot_take();
    ck_assert_ptr_nonnull(snapshot);
    jlt_row row = *jlt_snapshot_select(snapshot, instance, NULL, zone);
    row.histogram = NULL;
    jlt_snapshot_free(snapshot);
    return row;
}

uint64_t random_work(uint64_t *seed, int steps) {
    static const char *const zones[] = {"a", "b", "c", "d"};
    static const char *const instances[] = {"f(Int64)", "f(Float64)", "g()"};
    jlt_block open[32];
    int depth = 0;
    uint64_t in_roots = 0;
    for (int step = 0; step < steps || depth; step++) {
        uint64_t random = test_random(seed), choice = random % 16;
        if (step < steps && depth < 32 && choice < 7) {
            jlt_subject on = choice < 3 ? subject(instances[choice]) : JLT_NO_SUBJECT;
            open[depth++] = jlt_block_begin_named("TEST", zones[(random >> 8) % 4], on);
        } else if (choice == 7) {
            jlt_counter_add(jlt_counter_intern("bytes"), (int64_t)(random >> 8) % 100 - 30);
        } else if (depth) {
            jlt_block_end(open[--depth]);
        }
        /* Up to 17 s, so that some gaps outgrow an event's first word. */
        uint64_t ns = (random >> 30) >> ((random >> 16) % 35);
        spend(ns);
        in_roots += depth ? ns : 0;
    }
    return in_roots;
}

static jlt_profile *only_process(void *file) {
    ck_assert_uint_eq(((loaded *)file)->profile.process.pid, 0);
    return &((loaded *)file)->profile;
}

static void keep_compile(const jlt_profile_compile *compile, void *list) {
    jlt_put_bytes(list, compile, sizeof *compile);
}

loaded *load_with_spans(const char *path, void (*visit)(const jlt_span *, void *), void *context) {
    loaded *file = calloc(1, sizeof *file);
    FILE *stream = fopen(path, "rb");
    if (!file || !stream)
        abort();
    file->figures.names = &file->names;
    jlt_profile_sink sink = {&file->names, &file->figures.table, only_process, file, visit, context,
                             NULL};
    jlt_profile_extras extras;
    file->whole = jlt_profile_read(stream, path, &sink, &extras);
    memcpy(file->error, extras.error, sizeof file->error);
    jlt_profile_extras_free(&extras);
    fclose(stream);
    jlt_buffer compiles = {0};
    ck_assert(!file->whole || jlt_compiles_each(&file->profile.compiles, keep_compile, &compiles));
    file->compiles = JLT_ITEMS(compiles, jlt_profile_compile);
    file->compile_count = JLT_ITEM_COUNT(compiles, jlt_profile_compile);
    return file;
}

loaded *try_load(const char *path) {
    return load_with_spans(path, NULL, NULL);
}

loaded *load(const char *path) {
    loaded *file = try_load(path);
    ck_assert_msg(file->whole, "%s: %s", path, file->error);
    return file;
}

void unload(loaded *file) {
    free(file->compiles);
    jlt_profile_free(&file->profile);
    jlt_snapshot_clear(&file->figures);
    jlt_names_free(&file->names);
    free(file);
}

uint64_t count_in(loaded *file, const char *instance, const char *zone) {
    return jlt_snapshot_select(&file->figures, instance, NULL, zone)->count;
}

char *open_blocks(const loaded *file) {
    char *text = test_format("%s", "");
    for (size_t i = 0; i < file->profile.open_block_count; i++) {
        const jlt_open_block *block = &file->profile.open_blocks[i];
        text = test_format(
            "%s%s on %s; ", text, jlt_name_get(&file->names.of[JLT_ZONES], block->zone)->zone.name,
            jlt_name_get(&file->names.of[JLT_SUBJECTS], block->subject)->subject.instance);
    }
    return text;
}

void assert_replay_equals(const char *profile, const char *csv) {
    loaded *file = load(profile);
    ck_assert_int_eq(jlt_csv_write_file(&file->figures, "replayed.csv"), 0);
    unload(file);
    ck_assert_str_ne(test_read_file(csv), CSV_HEADER);
    test_output("diff '%s' replayed.csv >&2", csv);
}

void capture_stderr(const char *path) {
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    if (fd < 0 || dup2(fd, STDERR_FILENO) < 0)
        abort();
    close(fd);
}

int wait_for(pid_t child) {
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
