/* Patching a library in this process, and calling C++'s way. The same tests run on each CPU. */
#include "hooks/cpu/cpu.h"
#include "hooks/elf/elf.h"
#include "support/test.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define STAND_IN TEST_SOURCE_DIR "/test/cpu/stand_in/"
#define HOOK_LOOP_TEST(name, count) LOOP_TEST(name, cpu_lacks_hooks ? 0 : (count))
#define HOOK_TEST(name) HOOK_LOOP_TEST(name, 1)

static void *library;

static void load(const char *flags) {
    test_output(TEST_CC
                " -fno-sanitize=all -D_GNU_SOURCE -O2 -fPIC -shared -Wl,-z,relro %s " STAND_IN
                "library.c " STAND_IN TEST_CPU ".S -o libstand_in.so",
                flags);
    ck_assert_ptr_nonnull(library = dlopen("./libstand_in.so", RTLD_LAZY));
}

static void *find(const char *name) {
    void *address = dlsym(library, name);
    ck_assert_msg(address, "%s", name);
    return address;
}

/* The CPU's file has as many of each kind as it needs, and at least one. */
static void *find_nth(const char *kind, int number) {
    const char *name = test_format("%s_%d", kind, number);
    return number ? dlsym(library, name) : find(name);
}

/* Calls between our code and the stand-in's lack what clang's UBSan would check. */
#define UNCHECKED __attribute__((no_sanitize("undefined")))

typedef long successor(long);
static successor *real_successor;

UNCHECKED static long hundredfold(long value) {
    return 100 * real_successor(value);
}

UNCHECKED static void assert_results(successor *function, long factor) {
    for (long value = 0; value < 4; value++)
        ck_assert_int_eq(function(value), factor * (value + 1));
}

HOOK_TEST(a_patched_function_runs_the_hook_and_then_its_own_first_instructions) {
    load("");
    successor *function;
    for (int i = 0; (function = find_nth("moves", i)); i++) {
        assert_results(function, 1);
        ck_assert_pstr_eq(elf_patch_entry(function, hundredfold, (void **)&real_successor), NULL);
        assert_results(function, 100);
        ck_assert_ptr_nonnull(elf_patch_entry(function, hundredfold, (void **)&real_successor));
        assert_results(function, 100);
    }
}

static void assert_refused(void *function) {
    ck_assert_pstr_eq(elf_patch_entry(function, hundredfold, (void **)&real_successor),
                      "does not start with the instructions that we expect");
}

HOOK_TEST(a_function_whose_start_cannot_move_is_left_alone) {
    load("");
    successor *function;
    for (int i = 0; (function = find_nth("stays", i)); i++) {
        assert_refused(function);
        assert_results(function, 1);
    }
    assert_refused(find("has_breakpoint"));
}

/* Every gap within reach is filled, and then one page of the library's own is given up. */
HOOK_TEST(a_slot_is_found_in_the_only_gap_within_reach) {
    test_write_file("wide.s", ".bss\n.skip 1 << 20\n.section .note.GNU-stack, \"\", %progbits\n");
    load("wide.s");
    successor *function = find("moves_0");
    uintptr_t page = sysconf(_SC_PAGESIZE), start = (uintptr_t)function & -page;
    FILE *maps = fopen("/proc/self/maps", "r");
    ck_assert_ptr_nonnull(maps);
    char *text = NULL;
    size_t size;
    ck_assert_int_gt(getdelim(&text, &size, 0, maps), 0);
    fclose(maps);
    uintptr_t low = start - cpu_jump_reach, high = start + cpu_jump_reach + page;
    for (char *line = strtok(text, "\n"), *dash; low < high; line = strtok(NULL, "\n")) {
        uintptr_t from = line ? strtoul(line, &dash, 16) : high;
        from = from < high ? from : high;
        if (low < from)
            ck_assert_ptr_eq(mmap((void *)low, from - low, PROT_NONE,
                                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0),
                             (void *)low);
        uintptr_t to = line ? strtoul(dash + 1, NULL, 16) : high;
        low = to > low ? to : low;
    }
    free(text);
    ck_assert_pstr_eq(elf_patch_entry(function, hundredfold, (void **)&real_successor),
                      "has no free memory near it");
    assert_results(function, 1);
    char *unused = (char *)find("variable") + (1 << 19);
    ck_assert_int_eq(munmap((void *)((uintptr_t)unused & -page), page), 0);
    ck_assert_pstr_eq(elf_patch_entry(function, hundredfold, (void **)&real_successor), NULL);
    assert_results(function, 100);
}

typedef long of_ten(long, long, long, long, long, long, long, long, long, long);
static of_ten *real_sum;

UNCHECKED static long negate_sum(long a, long b, long c, long d, long e, long f, long g, long h,
                                 long i, long j) {
    return -real_sum(a, b, c, d, e, f, g, h, i, j);
}

HOOK_TEST(arguments_in_registers_and_on_the_stack_pass_through_a_patch) {
    load("-O0");
    of_ten *sum = find("sum_of_ten");
    ck_assert_pstr_eq(elf_patch_entry(sum, negate_sum, (void **)&real_sum), NULL);
    ck_assert_int_eq(sum(1, 2, 3, 4, 5, 6, 7, 8, 9, 10), -385);
}

typedef struct object {
    long words[5];
} object;
static cpu_returns_object *real_make;

static void *make_reversed(void *result, void *first, void *second, void *third) {
    void *returned = cpu_call(real_make, result, third, second, first);
    ((object *)result)->words[4] = -1;
    return returned;
}

UNCHECKED static object call_make(void *function) {
    return ((object (*)(long, long, long))function)(1, 2, 3);
}

HOOK_TEST(a_hook_sees_the_address_of_a_returned_object_and_each_argument) {
    load("-O0");
    void *make = find("make_object"), *entry = cpu_entry_for(make_reversed);
    ck_assert_ptr_eq(cpu_entry_for(make_reversed), entry);
    ck_assert_pstr_eq(elf_patch_entry(make, entry, (void **)&real_make), NULL);
    object made = call_make(make);
    ck_assert_mem_eq(made.words, ((long[]){3, 2, 1, 5, -1}), sizeof made);
}

static bool is_stand_in(const char *path) {
    return elf_is_named(path, "libstand_in");
}

static pid_t minus_seven(void) {
    return -7;
}

HOOK_LOOP_TEST(both_kinds_of_got_entry_are_patched_with_lazy_binding_and_without, 2) {
    load(_i ? "-Wl,-z,now" : "-Wl,-z,lazy");
    ck_assert(elf_patch_got(is_stand_in, "getppid", minus_seven));
    ck_assert(elf_patch_got(is_stand_in, "getpgrp", minus_seven));
    ck_assert(!elf_patch_got(is_stand_in, "getsid", minus_seven));
    ck_assert_int_eq(((long (*)(void))find("call_through_plt"))(), -7);
    ck_assert_int_eq(((long (*)(void))find("call_through_got"))(), -7);
    ck_assert_int_gt(getppid(), 0);
}

static const char *const optimisations[] = {"-O0", "-O2", "-O3 -fstack-protector-all"};

HOOK_LOOP_TEST(the_first_variable_is_no_got_entry, 3) {
    load(optimisations[_i]);
    const void *function;
    for (int i = 0; (function = find_nth("reads", i)); i++)
        ck_assert_ptr_eq(elf_first_variable(function), find("variable"));
    ck_assert_ptr_null(elf_first_variable(find("call_through_got")));
    void *(*switch_log)(int) = find("switch_log"), **log = (void **)elf_first_variable(switch_log);
    ck_assert(log && !*log);
    void *made = switch_log(true);
    ck_assert_ptr_eq(*log, made);
}

__attribute__((noinline)) static uintptr_t top_of_small_frame(void) {
    return (uintptr_t)CPU_TOP_OF_FRAME();
}

__attribute__((noinline)) static uintptr_t top_of_large_frame(void) {
    char room[1000];
    ck_assert_ptr_nonnull(getcwd(room, sizeof room));
    return (uintptr_t)CPU_TOP_OF_FRAME();
}

HOOK_TEST(the_top_of_a_frame_does_not_depend_on_its_size) {
    uintptr_t small = top_of_small_frame(), large = top_of_large_frame();
    ck_assert_uint_eq(small, large);
}
