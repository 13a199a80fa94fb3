/* Assertions on the figures, for a host's tests. */
#include "jl_timing/control.h"
#include "jl_timing/snapshot.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

typedef struct expectation {
    const char *subject, *subsystem, *zone;
    const char *figure;
    jlt_metric metric; /* JLT_P50_NS and above stand for the quantile `q` */
    double q;
    uint64_t low, high;
} expectation;

__attribute__((format(printf, 2, 3))) static void say(jlt_verdict *verdict, const char *format,
                                                      ...) {
    size_t used = strlen(verdict->message);
    va_list args;
    va_start(args, format);
    vsnprintf(verdict->message + used, sizeof verdict->message - used, format, args);
    va_end(args);
}

static uint64_t figure_of(const jlt_row *row, const expectation *wanted) {
    const uint64_t figures[] = {row->count, row->total_ns, row->self_ns, row->min_ns, row->max_ns};
    return wanted->metric < JLT_P50_NS ? figures[wanted->metric] : jlt_row_quantile(row, wanted->q);
}

/* Names are cut so that the figures always fit. */
static void say_wanted(jlt_verdict *verdict, const expectation *wanted) {
    say(verdict, "expected %s of %.80s/%.160s on %.320s to be ", wanted->figure,
        wanted->subsystem ? wanted->subsystem : "*", wanted->zone ? wanted->zone : "*",
        wanted->subject ? wanted->subject : "any subject");
    if (wanted->low == wanted->high)
        say(verdict, "%" PRIu64, wanted->low);
    else if (wanted->low == 0)
        say(verdict, "at most %" PRIu64, wanted->high);
    else if (wanted->high == UINT64_MAX)
        say(verdict, "at least %" PRIu64, wanted->low);
    else
        say(verdict, "from %" PRIu64 " to %" PRIu64, wanted->low, wanted->high);
}

static void say_row(jlt_verdict *verdict, const jlt_row *row) {
    say(verdict,
        " (count %" PRIu64 "; ns: total %" PRIu64 ", self %" PRIu64 ", min %" PRIu64
        ", p50 %" PRIu64 ", p90 %" PRIu64 ", p99 %" PRIu64 ", max %" PRIu64 ")",
        row->count, row->total_ns, row->self_ns, row->min_ns, jlt_row_quantile(row, 0.5),
        jlt_row_quantile(row, 0.9), jlt_row_quantile(row, 0.99), row->max_ns);
}

static jlt_verdict judge(const expectation *wanted) {
    int saved_errno = errno;
    jlt_verdict verdict = {0};
    say_wanted(&verdict, wanted);
    jlt_snapshot *snapshot = jlt_snapshot_take();
    const jlt_row *row =
        snapshot ? jlt_snapshot_select(snapshot, wanted->subject, wanted->subsystem, wanted->zone)
                 : NULL;
    if (!row) {
        say(&verdict, ", but there is no memory for a snapshot");
    } else if (!jlt_is_recording() && snapshot->table.used == 0) {
        say(&verdict, ", but nothing was recorded: call jlt_start first");
    } else if (jlt_dropped()) {
        say(&verdict, ", but %" PRIu64 " timings were dropped", jlt_dropped());
    } else if (row->count == 0 && wanted->metric != JLT_COUNT) {
        say(&verdict, ", but no span matches");
    } else {
        uint64_t figure = figure_of(row, wanted);
        verdict.holds = wanted->low <= figure && figure <= wanted->high;
        say(&verdict, ", %s it is %" PRIu64, verdict.holds ? "and" : "but", figure);
        if (row->count)
            say_row(&verdict, row);
    }
    jlt_snapshot_free(snapshot);
    errno = saved_errno;
    return verdict;
}

jlt_verdict jlt_expect(const char *subject, const char *subsystem, const char *zone,
                       jlt_metric metric, uint64_t low, uint64_t high) {
    static const struct {
        const char *name;
        double q;
    } metrics[] = {{"count", 0},  {"total_ns", 0}, {"self_ns", 0},  {"min_ns", 0},
                   {"max_ns", 0}, {"p50_ns", 0.5}, {"p90_ns", 0.9}, {"p99_ns", 0.99}};
    if ((size_t)metric >= sizeof metrics / sizeof *metrics)
        return (jlt_verdict){false, "jlt_expect was given an unknown metric"};
    return judge(&(expectation){subject, subsystem, zone, metrics[metric].name, metric,
                                metrics[metric].q, low, high});
}

jlt_verdict jlt_expect_compiles(const char *subject, uint64_t count) {
    return jlt_expect(subject, "COMPILE", "compile", JLT_COUNT, count, count);
}

jlt_verdict jlt_expect_pass_quantile(const char *pass, double q, uint64_t ns) {
    if (!(q >= 0 && q <= 1))
        return (jlt_verdict){false, "a quantile lies from 0 to 1: write p99 as 0.99"};
    char figure[32];
    snprintf(figure, sizeof figure, "p%g_ns", 100 * q);
    return judge(&(expectation){NULL, NULL, pass, figure, JLT_P50_NS, q, 0, ns});
}
