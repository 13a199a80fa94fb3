/* The names of C++ and Rust, from the real compilers. These run with both sets of demanglers. */
#include "import/importing.h"

#include "analysis/attributes.h"
#include "symbols/symbol.h"

#include <string.h>

#define TRACED " -std=c++20 -c -ftime-trace -ftime-trace-granularity=0 "

static const char *const clangs[] = {"clang++-22", "clang++-19"};

static const char twice[] =
    "namespace lib { inline namespace v2 { namespace detail { inline namespace abi {\n"
    "template <class T> T deep(T x) { return [](T y) { return y; }(x); }\n"
    "} }\n"
    "template <class T> T twice(T x) { return x + detail::deep(x); }\n"
    "}\n"
    "namespace old { int twice(int x) { return 2 * x; } } }\n"
    "inline namespace top { int plain(int x) { return [x] { return x; }(); } }\n"
    "int whole(int x) { return lib::twice(x); }\n"
    "double real(double x) { return lib::twice(x); }\n";

/* Sorted, each once, between bars. */
static char *methods_of(const jlt_dataset *dataset) {
    const jlt_name_set *subjects = &dataset->names.of[JLT_SUBJECTS];
    char *all = test_format("%s", "");
    for (jlt_subject id = 1; id <= jlt_name_count(subjects); id++)
        if (jlt_name_get(subjects, id)->kind == JLT_SUBJECT_INSTANCE)
            all = test_format("%s%s\n", all, jlt_name_get(subjects, id)->subject.method);
    test_write_file("methods", all);
    return test_output("printf '|'; LC_ALL=C sort -u methods | tr '\\n' '|'");
}

/* With the command's demanglers, which are LLVM's where it has them. */
static char *methods_in_report(const char *path) {
    return test_output("printf '|'; " TEST_JLT " query --format csv \"select distinct method from "
                       "timings where instance not like '[%%' and instance != ''\" %s | "
                       "tail -n +2 | tr -d '\"\\r' | LC_ALL=C sort | tr '\\n' '|'",
                       path);
}

static void assert_methods(const char *path, const char *expected) {
    jlt_dataset *dataset = import_path(path);
    ck_assert_str_eq(methods_of(dataset), expected);
    jlt_dataset_free(dataset);
    ck_assert_str_eq(methods_in_report(path), expected);
}

static uint64_t count_of(jlt_dataset *dataset, const char *subject, const char *subsystem,
                         const char *zone) {
    const jlt_row *row = jlt_snapshot_select(&dataset->figures, subject, subsystem, zone);
    return row ? row->count : 0;
}

LOOP_TEST(constant_evaluation_keeps_its_variable, COUNT_OF(clangs)) {
    test_need_program(clangs[_i]);
    test_write_file("a.cpp",
                    "constexpr long steps(int n) { return n < 2 ? n : steps(n-1) + steps(n-2); }\n"
                    "namespace n { constexpr long costly = steps(24); }\n"
                    "int cheap(int x) { const int __local = steps(2); return x + n::costly; }\n");
    test_output("%s" TRACED "-fconstexpr-steps=2000000000 a.cpp", clangs[_i]);
    test_assert_contains(
        test_output(TEST_JLT " report --by instance --format csv a.json | sed -n 2p"), "n::costly");
    ck_assert_ptr_null(strstr(import_as_csv("a.json"), "__local"));
}
END_TEST

LOOP_TEST(a_function_has_one_method_in_the_front_end_and_the_back_end, COUNT_OF(clangs)) {
    test_need_program(clangs[_i]);
    test_write_file("a.cpp", twice);
    test_output("%s" TRACED "a.cpp", clangs[_i]);
    assert_methods("a.json", "|lib::detail::deep|lib::detail::deep::'lambda'::operator()"
                             "|lib::old::twice|lib::twice|plain|plain::'lambda'::operator()"
                             "|real|whole|");
}
END_TEST

static void write_trace(const char *path, const char *front, const char *symbol) {
    test_write_file(
        path,
        test_format("[{'ph':'X','name':'ExecuteCompiler','ts':0,'dur':%zu},"
                    "{'ph':'X','name':'CodeGen Function','ts':1,'dur':1,'args':{'detail':'%s'}},"
                    "{'ph':'X','name':'Optimizer','ts':2,'dur':3},"
                    "{'ph':'X','name':'OptFunction','ts':3,'dur':1,'args':{'detail':'%s'}}]",
                    strlen(symbol), front, symbol));
    test_output("sed -i \"s/'/\\\"/g\" %s", path);
}

TEST(a_scope_that_the_front_end_writes_is_not_inline) {
    write_trace("a.json", "lib::f", "_ZN3lib6detail1fEv");
    write_trace("b.json", "lib::detail::g", "_ZN3lib5other1hEv");
    assert_methods(".", "|lib::detail::f|lib::detail::g|lib::f|lib::other::h|");
}
END_TEST

TEST(a_class_is_no_inline_namespace) {
    write_trace("a.json", "lib::size", "_ZNK3lib3Box4sizeEv");
    write_trace("b.json", "run", "_ZN4Task3runEv");
    assert_methods(".", "|Task::run|lib::Box::size|lib::size|run|");
}
END_TEST

TEST(a_subject_that_lost_a_namespace_keeps_its_row_and_attributes) {
    write_trace("a.json", "lib::f", "_ZN3lib2v21fEv");
    write_trace("b.json", "g", "_ZN3lib2v21fEv");
    jlt_dataset *dataset = jlt_dataset_create();
    jlt_name recorded = {.subject = {"lib::v2::f()", "lib::v2::f", ""}};
    jlt_subject id = jlt_name_intern(&dataset->names.of[JLT_SUBJECTS], recorded);
    jlt_digest owner = jlt_subject_digest(&recorded);
    jlt_name_intern(&dataset->names.of[JLT_ATTRIBUTES],
                    (jlt_name){.attribute = {owner.text, "key", "value"}});
    ck_assert(jlt_dataset_add(dataset, "a.json") && jlt_dataset_add(dataset, "b.json"));
    ck_assert_str_eq(methods_of(dataset), "|g|lib::f|");
    ck_assert_uint_eq(count_of(dataset, "lib::v2::f()", "COMPILE", "compile"), 2);
    const char **values = jlt_attribute_values(dataset, "key");
    ck_assert_pstr_eq(values[id], "value");
    free((void *)values);
    jlt_dataset_free(dataset);
}
END_TEST

static const char crate[] =
    "pub trait Go { fn go(&self) -> usize; #[inline(never)] fn stop(&self) {} }\n"
    "impl<T> Go for &[T] { #[inline(never)] fn go(&self) -> usize { 1 } }\n"
    "impl<A, B> Go for (A, B) { #[inline(never)] fn go(&self) -> usize { 2 } }\n"
    "impl<T, const N: usize> Go for [T; N] { #[inline(never)] fn go(&self) -> usize { N } }\n"
    "pub struct Held<T>(T);\n"
    "impl<T> Held<T> { #[inline(never)] fn get(&self) -> usize { 3 } }\n"
    "mod far { impl<T> crate::Held<T> { #[inline(never)] pub fn put(&self) -> usize { 4 } } }\n"
    "impl<T> Drop for Held<T> { #[inline(never)] fn drop(&mut self) {} }\n"
    "#[inline(never)] pub fn größe<const C: char>() -> u32 { C as u32 }\n"
    "pub fn all(a: &[u8], b: &[u16], held: Held<fn(u8) -> u8>) {\n"
    "    a.stop(); b.stop(); a.go(); b.go(); (1, 2).go(); (a, b).go(); [1].go(); [a, a].go();\n"
    "    größe::<'>'>(); größe::<'\\''>(); größe::<'<'>(); held.get(); held.put();\n"
    "}\n";

/* rustc may write its trace before a thread has handed in its events, so this tries again. */
static void trace_crate(const char *flags, int units) {
    test_need_program("rustc");
    test_write_file("a.rs", crate);
    test_output("for try in $(seq 20); do RUSTC_BOOTSTRAP=1 rustc --crate-type lib "
                "-Zllvm-time-trace %s a.rs || exit; "
                "[ $(grep -o '\"OptModule\"' a.llvm_timings.json | wc -l) -lt %d ] || break; done",
                flags, units);
}

LOOP_TEST(both_of_rusts_manglings_give_the_same_methods, 2) {
    trace_crate(test_format("-Ccodegen-units=1 -Zunstable-options -Csymbol-mangling-version=%s",
                            _i ? "v0" : "legacy"),
                1);
    assert_methods(
        "a.llvm_timings.json",
        "|<&[T] as a::Go>::go|<(..) as a::Go>::go|<[T; N] as a::Go>::go"
        "|<a::Held as core::ops::drop::Drop>::drop|a::Go::stop|a::Held::get|a::Held::put|a::all"
        "|a::größe|core::ptr::drop_in_place|");
}
END_TEST

static const struct {
    const char *symbol, *method;
} symbols[] = {
    {"_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE5clearEv", "std::basic_string::clear"},
    {"_ZNSt3__16vectorIiE5clearEv", "std::vector::clear"},
    {"_ZNSo5flushEv", "std::basic_ostream::flush"},
    {"_ZN1n3$_01uEv", "n::'unnamed'::u"},
    {"_ZN1nUt_1uEv", "n::'unnamed'::u"},
    {"_ZZ1fvENKUliE0_clEi", "f::'lambda'::operator()"},
    {"_RNvXC4coreRhNtNtC4core3fmt5Debug3fmt", "<&T as core::fmt::Debug>::fmt"},
    {"_RNvXC4coretINtNtC4core7convert4IntomE4into", "<T as core::convert::Into>::into"},
    {"_RNvXC1aFhEhNtC1a2Go2go", "<fn(..) as a::Go>::go"},
    {"_RNvMC4coreOh3add", "<*mut T>::add"},
    {"_RNvMC4coreh3pow", "<u8>::pow"},
    {"_ZN4core5slice29_$LT$impl$u20$$u5b$T$u5d$$GT$3len17h0123456789abcdefE", "<[T]>::len"},
    {"_ZN1m39_$LT$impl$u20$a..Go$u20$for$u20$u32$GT$2go17h0123456789abcdefE", "<u32 as a::Go>::go"},
    {"_ZN1a15$u65e5$$u1d400$17h0123456789abcdefE", "a::日𝐀"},
};

LOOP_TEST(a_symbol_alone_gives_its_method, COUNT_OF(symbols)) {
    jlt_symbol names;
    ck_assert(jlt_symbol_init(&names, &jlt_libiberty_demanglers, symbols[_i].symbol));
    ck_assert_str_eq(names.method, symbols[_i].method);
    jlt_symbol_clear(&names);
}
END_TEST

#define ALLOCATOR "Greedy Register Allocator"

TEST(each_of_rustcs_units_has_a_back_end) {
    trace_crate("-O -Ccodegen-units=4", 2);
    jlt_dataset *dataset = import_path("a.llvm_timings.json");
    ck_assert_uint_gt(count_of(dataset, NULL, "LLVM_EMIT", ALLOCATOR), 1);
    ck_assert_uint_eq(count_of(dataset, NULL, "LLVM_OPT", ALLOCATOR), 0);
    ck_assert_uint_gt(count_of(dataset, NULL, "LLVM_OPT", "InstCombinePass"), 0);
    ck_assert_uint_eq(count_of(dataset, NULL, "LLVM_OPT", "Parse metadata"), 0);
    ck_assert_uint_eq(count_of(dataset, NULL, "LLVM_OPT", "Import"), 0);
    jlt_dataset_free(dataset);
}
END_TEST

LOOP_TEST(lld_optimises_emits_links_and_waits, 2) {
    test_need_program("clang++-22");
    test_need_program("ld.lld-22");
    test_write_file("a.cpp", "int one(int x) { return x + 1; }\n");
    test_write_file("b.cpp", "int two(int x) { return x + 2; }\n");
    test_output("clang++-22 -O1 -flto=%s -c a.cpp b.cpp && ld.lld-22 -shared a.o b.o "
                "--thinlto-jobs=2 --time-trace=link.json --time-trace-granularity=0",
                _i ? "thin" : "full");
    jlt_dataset *dataset = import_path("link.json");
    ck_assert_uint_gt(count_of(dataset, "two(int)", "LLVM_EMIT", ALLOCATOR), 0);
    ck_assert_uint_eq(count_of(dataset, NULL, "LLVM_OPT", ALLOCATOR), 0);
    ck_assert_uint_gt(count_of(dataset, "one(int)", "LLVM_OPT", "InstCombinePass"), 0);
    ck_assert_uint_eq(count_of(dataset, "[module link]", "LLVM_LINK", "LTO"), 1);
    ck_assert_uint_eq(count_of(dataset, NULL, "WAITING", "Run ThinLTO"), 1);
    ck_assert_uint_eq(count_of(dataset, "[module a.o]", "LLVM_LINK", "Thin backend"), _i);
    ck_assert_uint_eq(count_of(dataset, "[module a.o]", "LLVM_OPT", "GlobalOptPass") > 0, _i);
    ck_assert_str_eq(methods_of(dataset), "|one|two|");
    jlt_dataset_free(dataset);
    if (!_i)
        return;
    /* Older versions have no event for the wait. */
    test_output("sed 's/\"Run ThinLTO\"/\"Total Run ThinLTO\"/' link.json >old.json");
    dataset = import_path("old.json");
    ck_assert_uint_eq(count_of(dataset, NULL, "WAITING", "LTO"), 1);
    jlt_dataset_free(dataset);
}
END_TEST
