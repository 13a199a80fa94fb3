#include "analysis/compare/stable_name.h"
#include "support/test.h"

#include <stdlib.h>
#include <string.h>

static const char *stable(const char *name) {
    bool hashed;
    char *text = jlt_stable_name(name, jlt_subject_kind_of(name), &hashed),
         *kept = test_format("%s", text);
    free(text);
    return kept;
}

TEST(counters_hashes_and_places_do_not_matter) {
    static const char *const pairs[][2] = {
        {"Main.#38#39(Int64)", "Main.#102#103(Int64)"},
        {"Base.Sort.#sort#23(Bool)", "Base.Sort.#sort#9(Bool)"},
        {"Main.#f##0#f##1()", "Main.#f##2#f##3()"},
        {"Base.map(var\"#6#7\"{Int64})", "Base.map(var\"#8#9\"{Int64})"},
        {"f(T) where var\"#s12\"", "f(T) where var\"#s345\""},
        {"julia_f_1058", "julia_f_7"},
        {"japi1_to_32_1058", "japi1_to_32_99"},
        {"[module julia_#3_1058]", "[module julia_#5_2]"},
        {"[module /old/a.cpp]", "[module /new/build/a.cpp]"},
        {"f()::$_0::operator()() const", "f()::$_11::operator()() const"},
        {"f()::'lambda'(int)::operator()(int)", "f()::'lambda2'(int)::operator()(int)"},
        {"f()::{lambda(int)#1}::operator()", "f()::{lambda(int)#2}::operator()"},
        {"sort<(lambda at /a/x.cpp:12:5)>", "sort<(lambda at C:\\b (2)\\x.cpp:14:9)>"},
        {"S<(unnamed struct at a.h:3:1)>", "S<(unnamed struct at a.h:4:1)>"},
        {"f(int) (.llvm.1234567)", "f(int)"},
        {"parse.llvm.123", "parse.llvm.98"},
        {"f(int) (.cold.1)", "f(int) (.cold.2)"},
        {"__cxx_global_var_init.12", "__cxx_global_var_init.3"},
        {"a::push::h0123456789abcdef", "a::push::hfedcba9876543210"},
        {"a::main::{closure#0}", "a::main::{closure#1}"},
    };
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
        ck_assert_str_eq(stable(pairs[i][0]), stable(pairs[i][1]));
}

TEST(numbers_that_mean_something_do) {
    static const char *const pairs[][2] = {
        {"f(Val{1})", "f(Val{2})"},
        {"f(Val{1.5})", "f(Val{1.25})"},
        {"f(Int_32)", "f(Int_64)"},
        {"Int_32", "Int_64"},
        {"sha_256", "sha_512"},
        {"julia_to_32_5", "julia_to_64_5"},
        {"Main.#cvt1#1()", "Main.#cvt2#1()"},
        {"Main.#s1#1()", "Main.#s2#1()"},
        {"f(Val{Char(0x73000000)})", "f(Val{Char(0x64000000)})"},
        {"std::array<int, 3>::fill", "std::array<int, 4>::fill"},
        {"sort<(lambda at x.cpp:1:5)>", "sort<(lambda at y.cpp:1:5)>"},
        {"f(int) (.cold.1)", "f(int)"},
        {"a::h1", "a::h2"},
        {"[module /]", "[module //]"},
    };
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
        ck_assert_str_ne(stable(pairs[i][0]), stable(pairs[i][1]));
}

TEST(any_mixture_of_the_forms_is_safe_and_keeps_its_other_words) {
    static const char *const pieces[] = {
        "#",      "12",  "$_", "'lambda", "'", "(lambda at ", ":",    ")",        " (.llvm.",
        ".llvm.", "::h", ".",  "\"",      "_", "julia_",      "\"#s", "[module ", "Q"};
    uint64_t seed = 5;
    for (int round = 0; round < 20000; round++) {
        char name[256] = "", *end = name;
        for (uint64_t i = test_random(&seed) % 12; i > 0; i--)
            end = stpcpy(end, pieces[test_random(&seed) % (sizeof pieces / sizeof *pieces)]);
        bool hashed;
        char *text = jlt_stable_name(name, jlt_subject_kind_of(name), &hashed);
        if (!strchr(name, 'Q') != !strchr(text, 'Q'))
            ck_abort_msg("%s became %s", name, text);
        free(text);
    }
}
