#include "symbols/llvm_demanglers.h"
#include "symbols/symbol.h"

#include "passes/zones.h"
#include "support/test.h"
#include "symbols/family.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *symbol, *instance, *method;
} cases[] = {
    {"main", "main", "main"},
    {"\1raw", "raw", "raw"},
    {"Main.square", "Main.square", "Main.square"},
    {"parse.specialized.1", "parse.specialized.1", "parse"},
    {"_Znot_mangled", "_Znot_mangled", "_Znot_mangled"},
    {"_Reset", "_Reset", "_Reset"},
    {"_ZNSt6vectorIiSaIiEE9push_backERKi",
     "std::vector<int, std::allocator<int>>::push_back(int const&)", "std::vector::push_back"},
    {"_Z3maxIiET_S0_S0_", "int max<int>(int, int)", "max"},
    {"_Z1fIiEPFvvET_", "void (*f<int>(int))()", "f"},
    {"_Z1fv.cold.1", "f() (.cold.1)", "f"},
    {"_ZN1AIiED2Ev", "A<int>::~A()", "A::~A"},
    {"_ZltIiEbT_1A", "bool operator<<int>(int, A)", "operator<"},
    {"_ZlsIiEbT_1A", "bool operator<<<int>(int, A)", "operator<<"},
    {"_ZN1AIiElsEi", "A<int>::operator<<(int)", "A::operator<<"},
    {"_ZN1AIiEgtEi", "A<int>::operator>(int)", "A::operator>"},
    {"_ZN1AIiEssEi", "A<int>::operator<=>(int)", "A::operator<=>"},
    {"_ZNK1AIiEptEv", "A<int>::operator->() const", "A::operator->"},
    {"_ZN1AIiEclEi", "A<int>::operator()(int)", "A::operator()"},
    {"_ZN1AIiEcvmEv", "A<int>::operator unsigned long()", "A::operator unsigned long"},
    {"_Znam", "operator new[](unsigned long)", "operator new[]"},
    {"_ZN1A11my_operatorIiEEvv", "void A::my_operator<int>()", "A::my_operator"},
    {"_ZN12_GLOBAL__N_11fEv", "(anonymous namespace)::f()", "(anonymous namespace)::f"},
    {"_Z4nameB5cxx11v", "name[abi:cxx11]()", "name"},
    {"_ZZNK1A1fIiEEvT_ENKUliE_clEi",
     "void A::f<int>(int) const::'lambda'(int)::operator()(int) const",
     "A::f::'lambda'::operator()"},
    {"_ZThn8_N1AIiE1fEv", "non-virtual thunk to A<int>::f()", "A::f"},
    {"_ZN1AIXltLi1ELi2EEE1fEv", "A<1 < 2>::f()", "A::f"},
    {"_ZN1AIXgtLi1ELi2EEE1fEv", "A<(1 > 2)>::f()", "A::f"},
    {"_ZN1AIXadL_ZN1BltES0_EEE1fEv", "A<&B::operator<(B)>::f()", "A::f"},
    {"_ZN5alloc3vec16Vec$LT$T$C$A$GT$4push17h0123456789abcdefE",
     "alloc::vec::Vec<T,A>::push::h0123456789abcdef", "alloc::vec::Vec::push"},
    {"_ZN35_$LT$a..B$LT$T$GT$$u20$as$u20$C$GT$1f17h0123456789abcdefE.llvm.42",
     "<a::B<T> as C>::f::h0123456789abcdef (.llvm.42)", "<a::B as C>::f"},
    {"_ZN1a1f28_$u7b$$u7b$closure$u7d$$u7d$17h0123456789abcdefE",
     "a::f::{{closure}}::h0123456789abcdef", "a::f::{{closure}}"},
    {"_RINvC1a1fFhEmE", "a::f::<fn(u8) -> u32>", "a::f"},
    {"_RNvXC1aINtC1a1BhEINtC1a1CmE1f", "<a::B<u8> as a::C<u32>>::f", "<a::B as a::C>::f"},
    {"_RNCINvC1a1fhE0C1a", "a::f::<u8>::{closure#0}", "a::f::{closure#0}"},
};

LOOP_TEST(symbols_are_demangled_and_folded, sizeof cases / sizeof *cases) {
    jlt_symbol names;
    ck_assert(jlt_symbol_init(&names, &jlt_llvm_demanglers, cases[_i].symbol));
    ck_assert_str_eq(names.instance, cases[_i].instance);
    ck_assert_str_eq(names.method, cases[_i].method);
    jlt_symbol_clear(&names);
}
END_TEST

TEST(a_symbol_too_large_to_expand_stays_mangled) {
    static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    /* f(P<int, int>, P<P<int, int>, P<int, int>>, ...), doubling 35 times */
    char *doubling = test_format("_Z1f1PIiiE");
    for (int i = 0; i < 35; i++)
        doubling = test_format("%sS_IS%c_S%c_E", doubling, digits[i], digits[i]);
    char *deep = test_format("_Z1f%*si", 1000000, "");
    memset(deep + strlen("_Z1f"), 'P', 1000000);

    const char *symbols[] = {doubling, deep};
    for (int i = 0; i < 2; i++) {
        jlt_symbol names;
        ck_assert(jlt_symbol_init(&names, &jlt_llvm_demanglers, symbols[i]));
        ck_assert(strcmp(names.instance, symbols[i]) == 0);
        jlt_symbol_clear(&names);
    }
}
END_TEST

TIMING_TEST(a_pass_name_whose_memory_is_reused_gets_its_own_zone) {
    char name[] = "FirstPass, and no NUL";
    for (int round = 0; round < 3; round++) {
        name[0] = "ABC"[round];
        ck_assert_uint_eq(jlt_zone_of_pass(JLT_PASS_EMIT, name, strlen("FirstPass")),
                          jlt_zone_intern("LLVM_EMIT", test_format("%cirstPass", name[0])));
    }
}
END_TEST

TEST(folding_any_text_only_removes_characters) {
    static const char *const pieces[] = {
        "<", ">",     "(",     ")", "operator", " ", "::", "->", "[abi:",   " const",
        "a", "impl ", ".cold", "=", "]",        "-", ".1", "<<", "\xc3\xa9"};
    void (*const folds[])(char *) = {jlt_family_fold_cxx, jlt_family_fold_rust,
                                     jlt_family_fold_plain};
    uint64_t seed = 1;
    for (int round = 0; round < 30000; round++) {
        char text[128] = "", *end = text;
        for (uint64_t n = test_random(&seed) % 12; n > 0; n--)
            end = stpcpy(end, pieces[test_random(&seed) % (sizeof pieces / sizeof *pieces)]);
        char *folded = strdup(text);
        folds[round % 3](folded);
        const char *rest = text;
        for (const char *at = folded; *at; at++, rest++) {
            rest = strchr(rest, *at);
            if (!rest)
                ck_abort_msg("%s became %s", text, folded);
        }
        free(folded);
    }
}
END_TEST
