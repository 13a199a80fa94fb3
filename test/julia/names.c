#include "julia/stock.h"

TIMING_LOOP_TEST(instances_are_named_as_a_user_would_with_their_place, 2) {
    stock_record(_i, "",
                 "stencil!(out, x, ::Val{N}) where {N} = out[1] += x[N]\n"
                 "struct Box{T}; value::T; end\n"
                 "(box::Box)(x) = box.value + x\n"
                 "scale(x; by = 1) = x * by\n"
                 "module Inner; größe(x) = length(x); end\n"
                 "Base.abs(box::Box) = abs(box.value)\n"
                 "macro twice(e) :(2 * $e) end\n"
                 "stencil!(zeros(30), ones(30), Val(24))\n"
                 "abs(Box{Int8}(1)); Box(1.0)(2); scale(2; by = 0.5f0); Inner.größe(ones(2, 2))\n"
                 "@twice 1\n"
                 "opaque(y) = Base.Experimental.@opaque (x::Int) -> x * y; opaque(0.5)(3)\n");
    const char *subjects = stock_subjects();
    static const char *const lines[] = {
        "Main.stencil!(Vector{Float64}, Vector{Float64}, Val{24}) | Main.stencil! | s.jl:1\n",
        "Main.Box{Int8}(Int64) | Main.Box | s.jl:2\n",
        "Main.Box(Float64) | Main.Box | s.jl:2\n",
        "(::Box{Float64})(Int64) | (::Main.Box) | s.jl:3\n",
        "Main.scale(Int64; by::Float32) | Main.scale | s.jl:4\n",
        "Main.Inner.größe(Matrix{Float64}) | Main.Inner.größe | s.jl:5\n",
        "Base.abs(Box{Int8}) | Base.abs | s.jl:6\n",
        "Main.@twice(LineNumberNode, Module, Any) | Main.@twice | s.jl:7\n",
        "Main.opaque closure{Float64}(Int64) | Main.opaque closure | s.jl:11\n",
    };
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++)
        test_assert_contains(subjects, lines[i]);
}

/* Julia prints each of 150 seeded types, and has an instance inferred for it. */
TIMING_LOOP_TEST(types_print_as_julia_prints_them, 2) {
    char *expected = stock_record(
        _i, "",
        "struct Tag{T} end; struct Two{A,B} end; module M; struct In end; g() = 1; end\n"
        "state::UInt64 = 1\n"
        "pick(n) = Int((global state = 6364136223846793005state + 1) >> 40 % n) + 1\n"
        "const LEAVES = Any[Int8, Any, Float32, String, Nothing, Real, M.In, typeof(sin), Union{},"
        " typeof(M.g), Tuple{}, Tuple, Vector, Dict, Dict{Int}, Val{-3}, Val{:a}, Val{'é'},"
        " Val{true}, Val{(1, 2)}, Tuple{Vararg{Int}}, Type{Int}, Two{T,T} where T<:Real]\n"
        "function make(depth)\n"
        "    depth == 0 && return LEAVES[pick(length(LEAVES))]\n"
        "    a, b, k = make(depth - 1), make(pick(depth) - 1), pick(7)\n"
        "    a === Union{} && return Vector{a}\n"
        "    k == 1 ? Vector{a} : k == 2 ? Matrix{a} : k == 3 ? Array{a,3} : k == 4 ? Two{a,b} :\n"
        "    k == 5 ? Tuple{a,Int} : k == 6 ? NTuple{5,a} : Union{Two{a,Int},Missing}\n"
        "end\n"
        "probe(x) = 1\n"
        "for i in 1:150\n"
        "    T = Tag{make(i % 4)}\n"
        "    precompile(probe, (T,)); println(\"Main.probe(\", T, \") \")\n"
        "end\n");
    const char *subjects = stock_subjects();
    int count = 0;
    for (char *line; (line = strsep(&expected, "\n")) && *line; count++)
        test_assert_contains(subjects, line);
    ck_assert_int_eq(count, 150);
}

TIMING_TEST(huge_types_get_short_names_that_stay_apart) {
    stock_record(CURRENT, "",
                 "struct Two{A,B} end; probe(x) = 1\n"
                 "for leaf in (Int8, Int16)\n"
                 "    T = leaf; for i in 1:200; T = Two{T,Int}; end; precompile(probe, (T,))\n"
                 "    T = leaf; for i in 1:16; T = Two{T,T}; end; precompile(probe, (T,))\n"
                 "end\n");
    stock_subjects();
    ck_assert_str_eq(test_output("grep -c '^Main.probe(.*…' subjects"), "4\n");
    ck_assert_str_eq(test_output("awk 'length > 70000' subjects"), "");
}

TIMING_LOOP_TEST(floats_print_as_julia_prints_them, 2) {
    char *expected =
        stock_record(_i, "",
                     "state::UInt64 = 1\n"
                     "bits() = global state = 6364136223846793005state + 1442695040888963407\n"
                     "values = Any[0.0, -0.0, Inf, -Inf32, NaN, NaN32, 5e-324, floatmax(), (0.1,), "
                     "(0.5f0, :a, (true, 1))]\n"
                     "for power in -7:8, x in (1, -1.25, 0.1 + 0.2); push!(values, x * 10.0^power, "
                     "Float32(x * 10.0^power)); end\n"
                     "for i in 1:20; push!(values, reinterpret(Float64, bits() >> 2), "
                     "reinterpret(Float32, UInt32(bits() >> 34))); end\n"
                     "probe(x) = 1\n"
                     "for x in values\n"
                     "    precompile(probe, (Val{x},)); println(\"Main.probe(\", Val{x}, \") \")\n"
                     "end\n");
    const char *subjects = stock_subjects();
    int count = 0;
    for (char *line; (line = strsep(&expected, "\n")) && *line; count++)
        test_assert_contains(subjects, line);
    ck_assert_int_eq(count, 146);
}

TIMING_LOOP_TEST(instances_that_julia_prints_alike_stay_apart, 2) {
    stock_record(_i, "",
                 "struct Set{T} end\n"
                 "@noinline probe(x) = time()\n"
                 "twins = [Core.eval(Module(:M), :(struct T end; T())) for i in 1:3]\n"
                 "for x in Any[Val(Set{Int}), Val(Base.Set{Int}), Val(1), Val(1.0), Val(Int8(1)),\n"
                 "             Val((1, 2)), Val((1, Int32(2))), twins...]\n"
                 "    probe(x)\n"
                 "end\n");
    ck_assert_str_eq(
        test_output(
            TEST_JLT
            " query --format csv \"SELECT count || instance FROM timings WHERE "
            "method = 'Main.probe' AND zone = 'compile' ORDER BY 1\" p.jlt | sed 1d | tr -d '\"'"),
        "1Main.probe(Base.Val{Base.Set{Int64}})\n"
        "1Main.probe(Main.M.T)\n"
        "1Main.probe(Main.M.T) no. 2\n"
        "1Main.probe(Main.M.T) no. 3\n"
        "1Main.probe(Val{(1, 2)})\n"
        "1Main.probe(Val{(1, Int32(2))})\n"
        "1Main.probe(Val{1.0})\n"
        "1Main.probe(Val{1})\n"
        "1Main.probe(Val{Int8(1)})\n"
        "1Main.probe(Val{Set{Int64}})\n");
}
