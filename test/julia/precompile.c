/* jlt export --format precompile, judged by running what it writes. */
#include "analysis/export/signature_syntax.h"
#include "jl_timing/known_names.h"
#include "jl_timing/names.h"
#include "julia/stock.h"

#define EXPORT TEST_JLT " export --format precompile "
#define WITH_PACKAGES "JULIA_DEPOT_PATH=$PWD/depot: JULIA_LOAD_PATH=$PWD: "

static void assert_lacks(const char *text, const char *part) {
    ck_assert_msg(!strstr(text, part), "found %s in:\n%.3000s", part, text);
}

/* Runs the script, which must print no error. Returns what it compiled after `mark()`. */
static char *compiled_after_mark(int which, const char *script) {
    test_write_file("again.jl", test_format("@noinline mark() = time()\n%s", script));
    test_result result =
        test_run(WITH_PACKAGES "%s --trace-compile=trace again.jl", stock_julia(which));
    ck_assert_msg(result.status == 0 && !*result.err, "%.3000s", result.err);
    char *mark = strstr(test_read_file("trace"), "Main.mark)");
    ck_assert_ptr_nonnull(mark);
    return strchr(mark, '\n') + 1;
}

TIMING_LOOP_TEST(entry_points_get_statements_and_compile_no_more, 2) {
    test_write_file("defs.jl", "@noinline leaf(x) = x + time()\n"
                               "inlined(x) = x * time()\n"
                               "entry(x) = leaf(x) + inlined(x)\n"
                               "costly(v; rev) = rev ? sort(v) : v\n"
                               "@noinline below(x) = x - time()\n");
    const char *calls = "entry(1); inlined(1); costly([0x1, 0x2]; rev=true)\n";
    stock_record(_i, "",
                 test_format("include(\"defs.jl\")\n%s"
                             "(x -> below(x))(1)\n"
                             "for i in 1:3; below(1f0 * i); end\n",
                             calls));
    test_result result = test_run(EXPORT "-o pre.jl p.jlt");
    ck_assert_int_eq(result.status, 0);
    test_assert_contains(result.err, " statements cover ");
    test_assert_contains(result.err, " cannot be named.\n");
    char *text = test_read_file("pre.jl");
    test_assert_contains(text, "quote\n\nprecompile(Tuple{typeof(Core.kwcall), NamedTuple{(:rev,), "
                               "Tuple{Bool}}, typeof(Main.costly), Vector{UInt8}}) # ");
    test_assert_contains(text, "\nprecompile(Tuple{typeof(Main.entry), Int64}) # ");
    assert_lacks(text, "Main.leaf");
    test_assert_contains(text, "(Int64) at s.jl:3: it uses a closure that Main knows only by");
    test_assert_contains(text, "Main.top-level scope at s.jl:4: it is top-level code\n");
    char *again = test_format("include(\"defs.jl\"); include(\"pre.jl\"); include(\"pre.jl\")\n"
                              "mark()\n%sbelow(1); below(1f0)\n",
                              calls);
    ck_assert_str_eq(compiled_after_mark(_i, again), "");
}

static const char odd_types[] =
    "module var\"odd module\"; struct var\"end\"{T} end; end\n"
    "const evil = Symbol(\"a\\\"); exit(3) #\\\\ \\$(exit(4))\\n\\u202e\\xff\")\n"
    "@eval struct $evil end\n"
    "@eval $(Symbol(evil, 2))() = 1\n"
    "@enum Colour red green\n"
    "struct Padded; a::Int8; b::Float64; Padded() = new(1, 2.5); end\n"
    "macro m(xs...) end; @m 1 2 3 4 5 6\n"
    "closure(x) = (inner() = x; inner)\n"
    "α!() = 1\n"
    "const parameters = Any[evil, :a, :end, :+, :α, Symbol(\"\"), Symbol(\"e\\u0301\"),\n"
    "    'a', '\\'', '\\n', '$', '\"', 'α', 1.5, -0.0, 1e-300, 1f10, NaN, -NaN, -Inf32, Inf,\n"
    "    Float16(1), typemin(Int), Int8(-1), 0x01, UInt(1), Int128(-5), true, nothing, missing,\n"
    "    (), (1,), (:a, evil, (2.0, 'x')), ntuple(identity, 100), green, Padded(), 1:3, 1 => 2.0,\n"
    "    (a=1, b=2.0), sin, +, α!, Base.Iterators, eval(evil), eval(Symbol(evil, 2)), var\"@m\",\n"
    "    typeof(closure(1)), var\"odd module\".var\"end\"{1}, var\"odd module\".var\"end\",\n"
    "    Union{}, Union{Int, Nothing, String}, Tuple, Tuple{}, Tuple{Vararg{Int}}, NTuple{5, "
    "Int},\n"
    "    NTuple{N, Int} where N, Vector, Vector{<:Real}, Vector{>:Int}, Array{Int}, Type, "
    "Dict{Int},\n"
    "    Dict{K, Int} where K, Type{<:Vector{<:Real}}, Ref{T} where T<:(Pair{S, S} where S),\n"
    "    Pair{T, S} where {T, S<:Vector{T}}, Union{T, Ref{T}} where T, DataType, UnionAll,\n"
    "    (T = TypeVar(:T); S = TypeVar(:T); UnionAll(T, UnionAll(S, Tuple{T, S, T, S}))),\n"
    "    fieldtype(typeof(IdDict()), 1), Core.Compiler.InferenceParams, typeof(getfield)]\n"
    "const values = Any[]\n"
    "struct Holder{P} end\n"
    "for p in parameters; push!(values, Holder{p}()); end\n"
    "@noinline probe(::Holder) = time()\n"
    "@noinline many(xs...) = time()\n"
    "@noinline any(@nospecialize x) = time()\n"
    "function work()\n"
    "    for v in values; Base.invokelatest(probe, v); end\n"
    "    Base.invokelatest(many, 1, 2, 3, 4, 5, 6, 7); Base.invokelatest(any, 1)\n"
    "end\n";

TIMING_LOOP_TEST(odd_names_and_values_come_back_as_the_same_types, 2) {
    test_write_file("defs.jl", odd_types);
    stock_record(_i, "", "include(\"defs.jl\"); work()\n");
    char *text = test_output(EXPORT "-o pre.jl p.jlt && cat pre.jl");
    test_assert_contains(text, "Main.Holder{Main.var\"odd module\".var\"end\"{1}}");
    assert_lacks(text, "is not a type");
    ck_assert_str_eq(compiled_after_mark(_i, "include(\"defs.jl\"); include(\"pre.jl\")\n"
                                             "mark()\nwork()\n"),
                     "");
}

TIMING_LOOP_TEST(what_cannot_be_named_is_listed_with_its_reason, 2) {
    stock_record(_i, "",
                 "@noinline probe(x) = time()\n"
                 "probe(Core.eval(Module(:Lost), :(struct A end; A())))\n"
                 "module Twice; struct B end; end\n"
                 "old = Twice.B()\n"
                 "module Twice; end\n"
                 "probe(old)\n"
                 "deep = Int; for i in 1:60; global deep = Ref{deep}; end; probe(Val{deep}())\n"
                 "opaque(y) = Base.Experimental.@opaque x::Int -> x + y + time()\n"
                 "opaque(1)(2)\n");
    char *text = test_output(EXPORT "p.jlt");
    test_assert_contains(text, "Lost.A) at s.jl:1: it uses an anonymous or replaced module\n");
    test_assert_contains(text, "Twice.B) at s.jl:1: it uses an anonymous or replaced module\n");
    test_assert_contains(text, ": its types are too long or too deep\n");
    if (_i == CURRENT) /* 1.10 emits it as a part of the function that makes it */
        test_assert_contains(text, ": it is an opaque closure\n");
    assert_lacks(text, "typeof(Main.probe), Base.Val{Core.Ref");
}

TIMING_LOOP_TEST(a_statement_that_fails_does_not_stop_the_rest, 2) {
    stock_record(_i, "", "gone(v) = sort(v); gone([0x1]); kept(x) = x + time(); kept(1)\n");
    test_output(EXPORT "-o pre.jl p.jlt");
    test_write_file("again.jl", "kept(x) = x + time(); include(\"pre.jl\")\n");
    test_result result = test_run("%s --trace-compile=trace again.jl", stock_julia(_i));
    ck_assert_int_eq(result.status, 0);
    ck_assert_msg(strncmp(result.err, "1 of ", 5) == 0, "%s", result.err);
    test_assert_contains(result.err, " precompile statements failed, the first at ");
    test_assert_contains(test_read_file("trace"), "typeof(Main.kept), Int64");
}

static void write_outer(const char *ending) {
    test_write_file("Outer.jl", test_format("module Outer\n"
                                            "import Middle\n"
                                            "struct Tuple end # hides Julia's\n"
                                            "struct Box; x::Int; end\n"
                                            "make() = Middle.make(time())\n"
                                            "@noinline work(x) = time()\n"
                                            "%s\nend\n",
                                            ending));
}

TIMING_LOOP_TEST(a_package_keeps_its_statements_in_its_image, 2) {
    test_write_file("Inner.jl", "module Inner\nstruct Thing; x::Float64; end\n"
                                "@noinline own(x) = x + time()\n"
                                "@noinline in_worker(x) = x + time(); in_worker(1)\nend\n");
    test_write_file("Middle.jl", "module Middle\nimport Inner\nmake(x) = Inner.Thing(x)\nend\n");
    write_outer("");
    const char *calls = "Outer.work(Outer.make()); fill(Outer.Box(1), 2)\n";
    test_write_file("s.jl", test_format("using Outer\n%s"
                                        "struct Mine end; Outer.work(Mine())\n"
                                        "Outer.Middle.Inner.own(1)\n",
                                        calls));
    test_output(WITH_PACKAGES RECORD "--quiet --profile p.jlt -- %s s.jl", stock_julia(_i));
    char *all = test_output(EXPORT "p.jlt");
    test_assert_contains(all, "precompile(Tuple{typeof(Inner.own), Int64})");
    assert_lacks(all, "in_worker");

    char *text = test_output(EXPORT "--package Outer -o pre.jl p.jlt && cat pre.jl");
    test_assert_contains(text, "precompile(Tuple{typeof(Outer.work), Inner.Thing})");
    test_assert_contains(text, "Outer.work(Mine) at Outer.jl:6: it uses a name from Main");
    assert_lacks(text, "Inner.own");
    char *again = test_format("using Outer; include(\"pre.jl\")\nmark()\n%s", calls);
    ck_assert_str_eq(compiled_after_mark(_i, again), "");

    write_outer("include(\"pre.jl\")");
    assert_lacks(test_output(WITH_PACKAGES "%s -e 'using Outer' 2>&1", stock_julia(_i)), "failed");
    ck_assert_str_eq(compiled_after_mark(_i, test_format("using Outer\nmark()\n%s", calls)), "");

    test_result result = test_run(EXPORT "--package Outre p.jlt");
    ck_assert_int_eq(result.status, 1);
    test_assert_contains(result.err, "p.jlt: nothing of the package 'Outre' was compiled; there");
    test_assert_contains(result.err, "Outer");
}

/* Records p.jlt in this process, with an instance of that name and signature. */
static void record_by_hand(const char *name, const char *signature) {
    ck_assert_int_eq(jlt_profile_set_path("p.jlt"), 0);
    jlt_subject subject = jlt_subject_intern(name, name, name, 1);
    if (signature)
        jlt_subject_add_attribute(subject, JLT_ATTRIBUTE_SIGNATURE, signature);
    jlt_block_end(jlt_block_begin(jlt_zone_intern("CODEGEN", "emit"), subject));
    ck_assert_int_eq(jlt_finish(), 0);
}

TIMING_TEST(text_from_a_profile_stays_in_its_comment) {
    record_by_hand("f\nexit(3)\r\xe2\x80\xa8", "Tuple{Int}); exit(4) #");
    char *text = test_output(EXPORT "p.jlt");
    test_assert_contains(text, "  f\\x0aexit(3)\\x0d\\xe2\\x80\\xa8 at f\\x0aexit(3)");
    test_assert_contains(text, ": its signature in the profile is not a type\n");
    assert_lacks(text, "exit(4)");
}

TEST(only_types_pass_as_signatures) {
    static const char *const texts[] = {"",
                                        "exit()",
                                        "Tuple{exit()}",
                                        "Tuple{Base.exit(1)}",
                                        "Tuple{Int",
                                        "Tuple{Int}\n",
                                        "Tuple{end}",
                                        "Tuple{Symbol(\"$(exit())\")}",
                                        "Tuple{`ls`}",
                                        "Tuple{A.@m}",
                                        "Tuple{(Base.exit)()}",
                                        "Tuple{A.var\"\\\"}",
                                        "Tuple{'''}",
                                        "Tuple{A.run\"\"}",
                                        "Tuple{1exit}",
                                        "Tuple{typeof(A.f)(1)}"};
    jlt_buffer packages = {0};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        ck_assert_msg(!jlt_signature_parse(texts[i], &packages), "%s", texts[i]);
    static char deep[100000] = "Tuple{";
    memset(deep + strlen(deep), '(', sizeof deep - sizeof "Tuple{");
    ck_assert(!jlt_signature_parse(deep, &packages));
    packages.size = 0;
    ck_assert(jlt_signature_parse("Tuple{A.B.C{Symbol(\"D.e\")}, getglobal(F, :g)}", &packages));
    ck_assert_uint_eq(packages.size, 4);
    ck_assert_mem_eq(packages.data, "A\0F", 4);
    free(packages.data);
}

static void assert_fails(const char *arguments, int status, const char *message) {
    test_result result = test_run(TEST_JLT " export %s", arguments);
    ck_assert_int_eq(result.status, status);
    ck_assert_str_eq(result.out, "");
    test_assert_contains(result.err, message);
}

TIMING_TEST(inputs_without_signatures_are_errors) {
    record_by_hand("f", NULL);
    test_output(TEST_JLT " export --format csv -o t.csv p.jlt");
    test_write_file("t.json", "{\"traceEvents\":[{\"pid\":1,\"tid\":1,\"ph\":\"X\",\"ts\":0,"
                              "\"dur\":5,\"name\":\"ExecuteCompiler\"}]}");
    assert_fails("--format precompile p.jlt", 1, "p.jlt: there are no signatures");
    assert_fails("--format precompile t.csv", 1, "t.csv: a CSV has no signatures");
    assert_fails("--format precompile t.json", 1, "t.json: a trace has no signatures");
    assert_fails("--format csv --package A p.jlt", 2, "--package is only for --format precompile");
}

TIMING_TEST(only_its_own_julia_files_are_replaced) {
    record_by_hand("f", "Tuple{typeof(A.f)}");
    test_write_file("mine.jl", "f() = 1\n");
    assert_fails("--format precompile -o mine.jl p.jlt", 1, "refusing to overwrite a program");
    test_output(EXPORT "-o pre.jl p.jlt && " EXPORT "-o pre.jl p.jlt");
    assert_fails("--format csv -o pre.jl p.jlt", 1, "refusing to overwrite precompile statements");
}

TIMING_TEST(an_incomplete_profile_is_marked) {
    record_by_hand("f", "Tuple{typeof(A.f)}");
    test_result result = test_run("head -c -2 p.jlt >cut.jlt && " EXPORT "cut.jlt");
    test_assert_contains(result.out, "\n# [incomplete] ");
    test_assert_contains(result.err, "cut.jlt");
}
