// Preloaded into `jlt --no-timing`, this switches on one of LLVM's own timers, so that all are
// measured against one baseline. RIVAL is time-passes, or time-trace=GRANULARITY in microseconds.
#include <llvm/Pass.h>
#include <llvm/Support/TimeProfiler.h>
#include <llvm/Support/raw_ostream.h>

#include <cstdlib>

namespace {

void write_trace() {
    std::error_code error;
    llvm::raw_fd_ostream discard("/dev/null", error);
    llvm::timeTraceProfilerWrite(discard);
}

__attribute__((constructor)) void switch_on() {
    llvm::StringRef rival = getenv("RIVAL");
    unsigned granularity;
    if (rival == "time-passes") {
        llvm::TimePassesIsEnabled = true;
    } else if (rival.consume_front("time-trace=") && !rival.getAsInteger(10, granularity)) {
        llvm::timeTraceProfilerInitialize(granularity, "jlt");
        atexit(write_trace);
    } else {
        llvm::errs() << "RIVAL must be time-passes or time-trace=GRANULARITY\n";
        exit(2);
    }
}

} // namespace
