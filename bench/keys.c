/* How the recorder's time and memory grow with the number of keys and of spans. */
#include "jl_timing/jl_timing.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PASSES = 100, ROUNDS = 3 };

typedef struct job {
    long instances, samples;
    bool profile;
} job;

typedef struct usage {
    double seconds, megabytes;
} usage;

/* Spans last from a microsecond to a millisecond, as passes do. The CSV is part of the job. */
static int record(job work) {
    char name[64], profile[64];
    snprintf(profile, sizeof profile, P_tmpdir "/jlt-bench-%d.jlt", (int)getpid());
    if (jlt_csv_set_path("/dev/null") != 0 || (work.profile && jlt_profile_set_path(profile) != 0))
        return 1;
    unlink(profile);
    jlt_profile_set_limit(64 << 20);
    jlt_zone zones[PASSES];
    for (int i = 0; i < PASSES; i++) {
        snprintf(name, sizeof name, "Pass%d", i);
        zones[i] = jlt_zone_intern("LLVM_OPT", name);
    }
    uint64_t now = 0, random = 1;
    for (long sample = 0; sample < work.samples; sample++) {
        for (long instance = 0; instance < work.instances; instance++) {
            snprintf(name, sizeof name, "Main.f%ld(Int64, Vector{Float64})", instance);
            jlt_subject subject = jlt_subject_intern(name, "Main.f", "bench.jl", 1);
            for (int i = 0; i < PASSES; i++) {
                random = random * 6364136223846793005U + 1442695040888963407U;
                jlt_block block = jlt_block_begin_at(zones[i], subject, now);
                now += (1000 + (random >> 54)) << ((random >> 32) % 10);
                jlt_block_end_at(block, now);
            }
        }
    }
    return jlt_finish() != 0 || jlt_dropped() != 0;
}

static usage measure(job work) {
    pid_t child = fork();
    if (child == 0)
        _exit(record(work));
    int status;
    struct rusage used;
    if (wait4(child, &status, 0, &used) != child || status != 0) {
        fputs("the job failed\n", stderr);
        exit(1);
    }
    return (usage){(double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
                       (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6,
                   (double)used.ru_maxrss * 1024 / 1e6};
}

/* The peak of so small a process varies by a sixth with when its checkpoints fall. */
static double least_megabytes(job work) {
    double least = measure(work).megabytes;
    for (int round = 1; round < ROUNDS; round++) {
        double megabytes = measure(work).megabytes;
        least = megabytes < least ? megabytes : least;
    }
    return least;
}

static void print(const char *what, double figure, const char *unit, double target) {
    printf("  %-54s %7.2f%-3s target %g%s: %s\n", what, figure, unit, target, unit,
           figure <= target ? "met" : "MISSED");
    fflush(stdout);
}

int main(void) {
    puts("The recorder at scale (peak resident memory; least CPU time of 3 interleaved rounds)");
    fflush(stdout);
    usage few = {0}, many = {0};
    for (int round = 0; round < ROUNDS; round++) {
        usage small = measure((job){10000, 3, false}), large = measure((job){100000, 3, false});
        few = round == 0 || small.seconds < few.seconds ? small : few;
        many = round == 0 || large.seconds < many.seconds ? large : many;
    }
    print("100,000 instances x 100 passes x 3 samples", many.megabytes, " MB", 512);
    print("  time, to 10,000 instances", many.seconds / few.seconds, "x", 12);
    print("  memory, to 10,000 instances", many.megabytes / few.megabytes, "x", 12);
    for (int profile = 0; profile < 2; profile++) {
        double tenth = least_megabytes((job){1, 100000, profile});
        double all = least_megabytes((job){1, 1000000, profile});
        print(profile ? "  with the profile file, and past its limit"
                      : "memory of 100 million spans on 100 keys, to 10 million",
              all / tenth, "x", 1.2);
    }
    return 0;
}
