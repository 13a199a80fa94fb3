/*
 * A JIT with no compiler: it copies x86-64 code into place and tells the code log.
 *
 *     code_host SCENE [COUNT [MILLISECONDS]]
 *
 * Each function runs for MILLISECONDS of its thread's CPU time. Their source is said to be toy.src.
 */
#include "jl_timing/jl_timing.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define REQUIRE(condition) ((condition) ? (void)0 : (fputs(#condition "\n", stderr), exit(9)))

/* Counts its argument down. */
static const uint8_t spin_code[] = {
    0x55,                   /*  0  push %rbp         line 1 */
    0x48, 0x89, 0xe5,       /*  1  mov %rsp, %rbp */
    0x48, 0x0f, 0xaf, 0xc0, /*  4  imul %rax, %rax   line 2 */
    0x48, 0xff, 0xcf,       /*  8  dec %rdi          line 3 */
    0x75, 0xf7,             /* 11  jne 4 */
    0x5d,                   /* 13  pop %rbp          line 4 */
    0xc3,                   /* 14  ret               line 5 */
};
static const jlt_code_line spin_lines[] = {
    {0, 1, NULL}, {4, 2, NULL}, {8, 3, NULL}, {13, 4, NULL}, {14, 5, NULL}};

/* Calls its second argument with its first. */
static const uint8_t call_code[] = {0x55, 0x48, 0x89, 0xe5, 0xff, 0xd6, 0x5d, 0xc3};

enum { SLOT_BYTES = 64, SLOTS = 1 << 17, TURNS = 1 << 20 };
static uint8_t *arena;
static long count = 1, milliseconds = 100;

static uint8_t *slot(long number) {
    return arena + number * SLOT_BYTES;
}

static jlt_subject subject_of(const char *name) {
    return jlt_is_active() ? jlt_subject_intern(name, NULL, "toy.src", 1) : JLT_NO_SUBJECT;
}

static jlt_code_id load(const char *name, long at) {
    JL_TIMING_ON(COMPILE, compile, subject_of(name));
    memcpy(slot(at), spin_code, sizeof spin_code);
    errno = ERANGE;
    jlt_code_id code =
        jlt_code_load(subject_of(name), slot(at), sizeof spin_code, NULL, spin_lines, 5);
    REQUIRE(errno == ERANGE);
    return code;
}

static void load_numbered(const char *stem, long first, long how_many) {
    for (long i = first; i < first + how_many; i++) {
        char name[64];
        snprintf(name, sizeof name, "%s%ld(Int64)", stem, i);
        load(name, i);
    }
}

static long cpu_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

__attribute__((no_sanitize("undefined"))) static void run_with(long at, const void *callee) {
    for (long end = cpu_milliseconds() + milliseconds; cpu_milliseconds() < end;)
        ((void (*)(long, const void *))slot(at))(TURNS, callee);
}

static void run(long at) {
    run_with(at, NULL);
}

static void many(void) {
    load_numbered("f", 0, count);
    run(0);
    run(count - 1);
}

/* Every function gets a turn. */
static void every(void) {
    load_numbered("f", 0, count);
    for (long i = 0; i < count; i++)
        run(i);
}

static void moved(void) {
    jlt_code_id code = load("mover()", 0);
    run(0);
    memcpy(slot(100), slot(0), sizeof spin_code);
    jlt_code_move(code, slot(100));
    load("squatter()", 0);
    run(100);
    run(0);
}

static void reused(void) {
    jlt_code_id code = load("first()", 0);
    run(0);
    jlt_code_unload(code);
    load("second()", 0);
    jlt_code_unload(code);
    jlt_code_move(code, slot(100));
    run(0);
    run(0);
}

static void *work(void *side) {
    long first = side ? count : 0;
    load_numbered(side ? "right" : "left", first, count);
    printf("%s %d\n", side ? "right" : "left", (int)gettid());
    run(first);
    return NULL;
}

static void threads(void) {
    pthread_t left, right;
    REQUIRE(pthread_create(&left, NULL, work, NULL) == 0);
    REQUIRE(pthread_create(&right, NULL, work, arena) == 0);
    pthread_join(left, NULL);
    pthread_join(right, NULL);
}

static void forked(void) {
    load("inherited()", 0);
    jlt_code_id heirloom = load("heirloom()", 2);
    pid_t child = fork();
    load(child ? "parent()" : "child()", 1);
    run(1);
    if (child) {
        int status;
        REQUIRE(waitpid(child, &status, 0) == child && status == 0);
        printf("%d %d\n", (int)getpid(), (int)child);
        return;
    }
    run(0);
    memcpy(slot(3), slot(2), sizeof spin_code);
    jlt_code_move(heirloom, slot(3));
    run(3);
}

static void calls(void) {
    load("inner()", 0);
    memcpy(slot(1), call_code, sizeof call_code);
    jlt_code_load(subject_of("outer(\"<b>\\n\")"), slot(1), sizeof call_code, NULL, NULL, 0);
    run_with(1, slot(0));
}

static void unlogged(void) {
    load("logged()", 0);
    memcpy(slot(1), spin_code, sizeof spin_code);
    run(0);
    run(1);
}

static void wasteful(void) {
    {
        JL_TIMING_ON(COMPILE, compile, subject_of("idler()"));
        usleep(20000);
        load("idler()", 1);
    }
    /* Timing this compile by the real clock would let a busy machine make it a loss too. */
    uint64_t now = jlt_now();
    jlt_zone zone = jlt_zone_intern("COMPILE", "compile");
    jlt_block_end_at(jlt_block_begin_at(zone, subject_of("worker()"), now), now + 1000);
    memcpy(slot(0), spin_code, sizeof spin_code);
    jlt_code_load(subject_of("worker()"), slot(0), sizeof spin_code, NULL, NULL, 0);
    run(0);
}

static void odd_input(void) {
    static const jlt_code_line lines[] = {{4, 7, NULL},  {4, 8, "other.src"}, {2, 90, NULL},
                                          {13, 9, NULL}, {15, 91, NULL},      {99, 92, NULL}};
    jlt_code_load(subject_of("two\nlines"), slot(0), sizeof spin_code, spin_code, lines, 6);
    jlt_code_load(JLT_NO_SUBJECT, slot(1), sizeof spin_code, spin_code, NULL, 0);
    REQUIRE(!jlt_code_load(subject_of("empty"), slot(2), 0, NULL, NULL, 0));
    REQUIRE(!jlt_code_load(subject_of("huge"), slot(2), JLT_MAX_CODE_BYTES + 1, NULL, NULL, 0));
}

static void limited(void) {
    REQUIRE(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, 1000}) == 0);
    load_numbered("f", 0, 100);
}

/* The host's own file gets the number of the dump's descriptor. */
static void closing(void) {
    closefrom(3);
    load("before()", 0);
    closefrom(3);
    REQUIRE(open("own.txt", O_WRONLY | O_CREAT, 0666) == 3);
    load("after()", 1);
    jlt_finish();
    REQUIRE(write(3, "mine", 4) == 4);
}

static void elsewhere(void) {
    REQUIRE(chdir("/") == 0);
    load("f()", 0);
}

static void wanted(void) {
    unsigned what = jlt_code_wanted();
    printf("%s%s%s%s\n", what & JLT_CODE_LOADS ? "loads " : "",
           what & JLT_CODE_LINES ? "lines " : "", jlt_is_active() ? "active " : "",
           jlt_is_timing() ? "timing " : "");
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*play)(void);
    } scenes[] = {{"many", many},       {"every", every},         {"moved", moved},
                  {"reused", reused},   {"threads", threads},     {"forked", forked},
                  {"calls", calls},     {"unlogged", unlogged},   {"odd", odd_input},
                  {"limited", limited}, {"elsewhere", elsewhere}, {"closing", closing},
                  {"wanted", wanted},   {"wasteful", wasteful}};
    count = argc > 2 ? strtol(argv[2], NULL, 10) : count;
    milliseconds = argc > 3 ? strtol(argv[3], NULL, 10) : milliseconds;
    /* NOLINTNEXTLINE(clang-analyzer-security.MmapWriteExec): code is replaced while it lives */
    arena = mmap(NULL, SLOTS * SLOT_BYTES, PROT_READ | PROT_WRITE | PROT_EXEC,
                 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(argc > 1 && arena != MAP_FAILED && 2 * count <= SLOTS);
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++)
        if (strcmp(argv[1], scenes[i].name) == 0) {
            scenes[i].play();
            return 0;
        }
    return 2;
}
