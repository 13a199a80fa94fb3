#include "jl_timing/process.h"

#include "jl_timing/clock.h"
#include "jl_timing/records.h"
#include "jl_timing/registry.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Returns the size of the text, which is followed by a zero byte. */
static size_t read_proc(pid_t pid, const char *name, char *text, size_t room) {
    char path[48];
    if (pid)
        snprintf(path, sizeof path, "/proc/%d/%s", pid, name);
    else
        snprintf(path, sizeof path, "/proc/self/%s", name);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t got = fd < 0 ? 0 : read(fd, text, room - 1);
    if (fd >= 0)
        close(fd);
    size_t size = got > 0 ? (size_t)got : 0;
    text[size] = '\0';
    return size;
}

static uint64_t read_clock(clockid_t clock) {
    struct timespec now;
    return clock_gettime(clock, &now) == 0
               ? (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec
               : 0;
}

static uint64_t forked_at;

void jlt_process_note_fork(void) {
    forked_at = jlt_date_now();
}

jlt_process_origin jlt_process_origin_of(pid_t pid) {
    enum { NAME_FIELD = 2, PARENT_FIELD = 4, START_FIELD = 22 };
    char text[1024];
    read_proc(pid, "stat", text, sizeof text);
    jlt_process_origin origin = {0};
    const char *at = strrchr(text, ')');
    for (int field = NAME_FIELD + 1; at && (at = strchr(at + 1, ' ')); field++) {
        if (field == PARENT_FIELD)
            origin.parent = (pid_t)strtol(at, NULL, 10);
        if (field == START_FIELD) {
            origin.ticks = strtoull(at, NULL, 10);
            uint64_t since_boot = origin.ticks * (1000000000 / (uint64_t)sysconf(_SC_CLK_TCK));
            origin.date = jlt_date_now() - read_clock(CLOCK_BOOTTIME) + since_boot;
            break;
        }
    }
    origin.forked = !pid && forked_at;
    origin.date = origin.forked ? forked_at : origin.date;
    return origin;
}

/* getrusage would count the memory of the program that was there before an exec. */
jlt_process_usage jlt_process_usage_of(pid_t pid) {
    jlt_process_usage usage = {0};
    clockid_t clock;
    if (clock_getcpuclockid(pid, &clock) == 0)
        usage.cpu_ns = read_clock(clock);
    char text[4096];
    read_proc(pid, "status", text, sizeof text);
    const char *peak = strstr(text, "\nVmHWM:");
    usage.peak_bytes = peak ? 1024 * strtoull(peak + strlen("\nVmHWM:"), NULL, 10) : 0;
    return usage;
}

/*
 * The kernel's own figure is in ticks of 10 ms. The time that the process has spent running or
 * waiting for a core is exact, but that of a shell which ran other commands before its exec would
 * be too long.
 */
uint64_t jlt_process_launch_date(void) {
    char text[96];
    struct rusage children;
    read_proc(0, "schedstat", text, sizeof text);
    const char *waited = strchr(text, ' ');
    if (getrusage(RUSAGE_CHILDREN, &children) != 0 || children.ru_minflt)
        return jlt_date_now();
    uint64_t busy = read_clock(CLOCK_THREAD_CPUTIME_ID) + (waited ? strtoull(waited, NULL, 10) : 0);
    return jlt_date_now() - busy;
}

bool jlt_process_descends_from(pid_t ancestor) {
    pid_t pid = getppid();
    while (pid && pid != ancestor)
        pid = jlt_process_origin_of(pid).parent;
    return pid;
}

void jlt_put_usage(jlt_buffer *record, uint64_t date, jlt_process_usage usage, uint64_t ending) {
    jlt_put_varint(record, date);
    jlt_put_varint(record, usage.cpu_ns);
    jlt_put_varint(record, usage.peak_bytes);
    jlt_put_varint(record, ending);
}

static bool is_input(int folder, const char *word, const char *previous) {
    static const char *const outputs[] = {"-o", "--output", "-MF", "-MT", "--csv", "--profile"};
    for (size_t i = 0; i < sizeof outputs / sizeof *outputs; i++)
        if (strcmp(previous, outputs[i]) == 0)
            return false;
    struct stat info;
    return *word != '-' && fstatat(folder, word, &info, 0) == 0 && S_ISREG(info.st_mode);
}

static void put_words(jlt_buffer *text, int folder, const char *words, size_t size, bool all) {
    for (const char *word = words, *previous = NULL; word < words + size;
         previous = word, word += strlen(word) + 1) {
        if (all || !previous || is_input(folder, word, previous)) {
            jlt_put_bytes(text, " ", previous != NULL);
            jlt_put_bytes(text, word, strlen(word));
        }
    }
    jlt_put_string(text, "");
}

void jlt_put_command(jlt_buffer *text, const char *words, size_t size) {
    put_words(text, AT_FDCWD, words, size, true);
}

void jlt_put_short_command(jlt_buffer *text, const char *words, size_t size) {
    put_words(text, AT_FDCWD, words, size, false);
}

void jlt_put_short_command_at(jlt_buffer *text, int folder, const char *words, size_t size) {
    put_words(text, folder, words, size, false);
}

size_t jlt_process_words(char words[JLT_COMMAND_BYTES]) {
    return read_proc(0, "cmdline", words, JLT_COMMAND_BYTES);
}

jlt_buffer jlt_process_record(uint64_t time, uint64_t date, jlt_process_origin origin) {
    jlt_buffer record = jlt_record_begin(JLT_RECORD_PROCESS);
    jlt_put_varint(&record, (uint64_t)getpid());
    jlt_put_varint(&record, (uint64_t)getppid());
    jlt_put_varint(&record, time);
    jlt_put_varint(&record, date);
    jlt_put_varint(&record, origin.date);
    jlt_put_varint(&record, origin.ticks);
    char *words = malloc(JLT_COMMAND_BYTES);
    jlt_put_short_command(&record, words ? words : "", words ? jlt_process_words(words) : 0);
    free(words);
    jlt_put_varint(&record, origin.forked);
    return record;
}

static void add(const char *key, const char *value) {
    jlt_registry_intern(JLT_FACTS, (jlt_name){.parts = {key, value}});
}

static void add_command(void) {
    char *words = malloc(JLT_COMMAND_BYTES);
    jlt_buffer text = {0};
    if (words)
        jlt_put_command(&text, words, jlt_process_words(words));
    if (text.size > 1 && !text.failed)
        add(JLT_FACT_COMMAND, (char *)text.data);
    free(text.data);
    free(words);
}

static void add_cpu(void) {
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (!file)
        return;
    char line[256], model[256], maker[16] = "", part[16];
    while (fgets(line, sizeof line, file)) {
        if (sscanf(line, "model name : %255[^\n]", model) == 1) {
            add("cpu", model);
            break;
        }
        /* Where the kernel has no name for the CPU, as on AArch64, it gives these numbers. */
        if (sscanf(line, "CPU implementer : %15s", maker) != 1 &&
            sscanf(line, "CPU part : %15s", part) == 1) {
            snprintf(model, sizeof model, "implementer %s, part %s", maker, part);
            add("cpu", model);
            break;
        }
    }
    fclose(file);
}

void jlt_facts_gather(void) {
    JLT_QUIET_IO();
    add_command();
    add_cpu();
    add("clock", jlt_clock_name());
    add("jl_timing", JLT_VERSION);
}
