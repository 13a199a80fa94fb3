/* The store of compiles, against a plain array. */
#include "profile/compiles.h"
#include "support/test.h"

enum { COMPILES = 60000 };

static void check_next(const jlt_profile_compile *compile, void *context) {
    uint64_t number = (*(uint64_t *)context)++;
    ck_assert(compile->start == number / 2 << 20 && compile->thread == 1 + number % 2 &&
              compile->subject == number * 70001 % UINT32_MAX && compile->timed &&
              compile->duration == number * number && compile->has_ir_size == (number % 3 == 0) &&
              compile->ir_before == (number % 3 ? 0 : number + 5) &&
              compile->has_cause == (number % 5 == 0) &&
              compile->line == (number % 5 ? 0 : (int)number));
}

LOOP_TEST(parts_in_any_order_come_back_joined_and_by_start, 3) {
    static jlt_profile_compile parts[3 * COMPILES];
    size_t count = 0;
    for (uint64_t number = 0; number < COMPILES; number++) {
        jlt_profile_compile key = {number * 70001 % UINT32_MAX, 1 + number % 2,
                                   .start = number / 2 << 20};
        parts[count] = key;
        parts[count].timed = true;
        parts[count++].duration = number * number;
        parts[count] = key;
        parts[count].has_ir_size = true;
        parts[count].ir_before = number + 5;
        count += number % 3 == 0;
        parts[count] = key;
        parts[count].has_cause = true;
        parts[count].line = (int)number;
        count += number % 5 == 0;
    }
    jlt_compiles compiles = {0};
    for (uint64_t seed = _i; count; count--) {
        size_t next = _i ? test_random(&seed) % count : count - 1;
        jlt_compiles_add(&compiles, &parts[next]);
        parts[next] = parts[count - 1];
    }
    static const jlt_name_set texts;
    uint64_t seen = 0;
    ck_assert(jlt_compiles_seal(&compiles, &texts) &&
              jlt_compiles_each(&compiles, check_next, &seen));
    ck_assert_uint_eq(seen, COMPILES);
    jlt_compiles_clear(&compiles);
}
