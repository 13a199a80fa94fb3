// What one block costs, beside other timers. C++ only because two of the peers are.
#include "jl_timing/jl_timing.h"

#include <llvm/Support/TimeProfiler.h>
#include <llvm/Support/Timer.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <vector>

namespace {

constexpr int kRounds = 31;
constexpr long kBlocks = 1000000;

double seconds(clockid_t clock) {
    timespec now;
    clock_gettime(clock, &now);
    return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

// Nanoseconds of this thread's CPU time for each run of `body`, the kernel's share included.
template <class Body> double cost(long runs, Body body) {
    double start = seconds(CLOCK_THREAD_CPUTIME_ID);
    for (long i = 0; i < runs; i++) {
        body();
        asm volatile("" ::: "memory");
    }
    return (seconds(CLOCK_THREAD_CPUTIME_ID) - start) * 1e9 / static_cast<double>(runs);
}

double twoCycleReads() {
    return cost(kBlocks, [] {
        uint64_t first = jlt_cpu_ticks(), second = jlt_cpu_ticks();
        asm volatile("" ::"r"(first), "r"(second));
    });
}

double twoClockReads() {
    return cost(kBlocks / 4, [] {
        timespec now;
        clock_gettime(CLOCK_MONOTONIC, &now);
        clock_gettime(CLOCK_MONOTONIC, &now);
    });
}

double timeTraceScope() {
    llvm::timeTraceProfilerInitialize(0, "bench");
    double ns = cost(kBlocks / 20, [] { llvm::TimeTraceScope scope("block"); });
    llvm::timeTraceProfilerCleanup();
    return ns;
}

double timeRegion() {
    llvm::Timer timer("block", "block");
    double ns = cost(kBlocks / 200, [&] { llvm::TimeRegion region(timer); });
    timer.clear();
    return ns;
}

double blocks() {
    JL_TIMING_ON(COMPILE, compile, jlt_subject_intern("f(Int64)", "f", "f.jl", 1));
    return cost(kBlocks, [] { JL_TIMING(BENCH, hot); });
}

void requireRecorded(uint64_t count) {
    jlt_snapshot *snapshot = jlt_snapshot_take();
    const jlt_row *row = snapshot ? jlt_snapshot_select(snapshot, "f", "BENCH", "hot") : nullptr;
    if (!row || row->count != count || jlt_dropped()) {
        fputs("the blocks were not all recorded\n", stderr);
        _exit(1);
    }
    jlt_snapshot_free(snapshot);
}

double recorded() {
    jlt_start();
    double ns = blocks();
    requireRecorded(kBlocks);
    return ns;
}

double recordedOnSubject() {
    jlt_start();
    jlt_subject subject = jlt_subject_intern("f(Int64)", "f", "f.jl", 1);
    double ns = cost(kBlocks, [=] { JL_TIMING_ON(BENCH, hot, subject); });
    requireRecorded(kBlocks);
    return ns;
}

double recordedByCalls() {
    jlt_start();
    jlt_subject subject = jlt_subject_intern("f(Int64)", "f", "f.jl", 1);
    jlt_zone zone = jlt_zone_intern("BENCH", "hot");
    double ns = cost(kBlocks, [=] { jlt_block_end(jlt_block_begin(zone, subject)); });
    requireRecorded(kBlocks);
    return ns;
}

double recordedNested() {
    jlt_start();
    JL_TIMING_ON(COMPILE, compile, jlt_subject_intern("f(Int64)", "f", "f.jl", 1));
    double ns = cost(kBlocks / 2, [] {
        JL_TIMING(BENCH, outer);
        JL_TIMING(BENCH, hot);
    });
    requireRecorded(kBlocks / 2);
    return ns / 2;
}

// The default limit holds 22 million of these spans, so all of them go to the timeline.
double recordedWithProfile() {
    std::string path = P_tmpdir "/jlt-bench-" + std::to_string(getpid()) + ".jlt";
    if (jlt_profile_set_path(path.c_str()) != 0)
        _exit(1);
    double ns = recorded();
    unlink(path.c_str());
    return ns;
}

double recordedOnTwoThreads() {
    jlt_start();
    double other = 0;
    std::thread second([&] { other = blocks(); });
    double own = blocks();
    second.join();
    requireRecorded(2 * kBlocks);
    return (own + other) / 2;
}

struct Case {
    const char *name;
    double (*run)();
    size_t beside; // the case that the ratio is taken to
    double target; // 0 for none
    std::vector<double> ns = {}, ratios = {};
};

// A process for each run, because a profile can only be chosen before the first block.
double runApart(double (*run)()) {
    int channel[2];
    if (pipe(channel) != 0)
        exit(1);
    double ns = 0;
    pid_t child = fork();
    if (child == 0) {
        ns = run();
        _exit(write(channel[1], &ns, sizeof ns) != sizeof ns);
    }
    close(channel[1]);
    if (read(channel[0], &ns, sizeof ns) != sizeof ns)
        exit(1);
    close(channel[0]);
    waitpid(child, nullptr, 0);
    return ns;
}

double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

} // namespace

int main() {
    std::vector<Case> cases = {
        {"two rdtsc reads", twoCycleReads, 0, 0},
        {"recorded block", recorded, 0, 1.6},
        {"  on two threads, to one", recordedOnTwoThreads, 1, 1.1},
        {"  naming its subject", recordedOnSubject, 0, 1.6},
        {"  two keys, one in the other", recordedNested, 0, 0},
        {"  with the profile file", recordedWithProfile, 0, 2},
        {"  by calls, as through an FFI", recordedByCalls, 0, 0},
        {"recording off", blocks, 0, 0.1},
        {"two clock_gettime calls", twoClockReads, 0, 0},
        {"llvm::TimeTraceScope", timeTraceScope, 0, 0},
        {"llvm::TimeRegion", timeRegion, 0, 0},
    };
    jlt_now();
    for (int round = 0; round < kRounds; round++) {
        for (Case &each : cases) {
            each.ns.push_back(runApart(each.run));
            each.ratios.push_back(each.ns.back() / cases[each.beside].ns.back());
        }
    }
    printf("One block, as a ratio to two rdtsc reads (medians of %d interleaved rounds)\n",
           kRounds);
    int status = 0;
    for (const Case &each : cases) {
        double ratio = median(each.ratios);
        printf("  %-30s %8.1f ns %8.2fx", each.name, median(each.ns), ratio);
        if (each.target > 0)
            printf("   target %.2fx: %s", each.target, ratio <= each.target ? "met" : "MISSED");
        putchar('\n');
        if (each.target > 0 && ratio > each.target)
            status = 3;
    }
    return status;
}
