# generate.jl FIRST[:LAST] writes a random program of the subset for each seed: SEED.jl, with
# Julia's output in SEED.out and its kind of error in SEED.error. With `sums` after the seeds, each
# program is a sum of floats, or matrix products, to be compared to a tolerance.
#
# Each statement runs as it is written, and a call that fails is set aside. One of those ends the
# program. Only the top level prints, so a call that was set aside leaves no trace.
include("../sandbox.jl")

mutable struct Program
    state::UInt64
    const scope::Module
    const source::IOBuffer
    const output::IOBuffer
    const failed::Vector{String}
end

Program(seed) = Program(seed, sandbox(), IOBuffer(), IOBuffer(), String[])

# SplitMix64, so that a seed gives the same program under any version of Julia.
function bits(p)
    z = p.state += 0x9e3779b97f4a7c15
    z = (z ⊻ z >> 30) * 0xbf58476d1ce4e5b9
    z = (z ⊻ z >> 27) * 0x94d049bb133111eb
    return z ⊻ z >> 31
end

pick(p, choices) = choices[Int(bits(p) % length(choices))+1]
one_in(p, n) = bits(p) % n == 0
some(make, p, counts) = join([make() for _ in 1:pick(p, counts)], ", ")

function define(p, source)
    include_string(p.scope, source)
    println(p.source, source)
end

function evaluate(p, call)
    try
        return invokelatest(string, include_string(p.scope, call))
    catch e
        return e.error
    end
end

function print_call(p, call)
    result = evaluate(p, call)
    result isa Exception && return push!(p.failed, call)
    println(p.source, "println($call)")
    println(p.output, unqualified(result))
end

describe(e) = kind(e)
describe(e::MethodError) = contains(invokelatest(sprint, showerror, e), "is ambiguous") ?
                           "MethodError ambiguous" : "MethodError"

# Later definitions may have mended a call, so each is tried again. Ambiguities are the rarest.
function end_with_failure(p)
    results = [(call, evaluate(p, call)) for call in p.failed]
    failures = [(call, describe(e)) for (call, e) in results if e isa Exception]
    isempty(failures) && return ""
    ambiguous = filter(failure -> endswith(failure[2], "ambiguous"), failures)
    call, error = pick(p, isempty(ambiguous) ? failures : ambiguous)
    println(p.source, "println($call)")
    return error
end

include("arithmetic.jl")
include("dispatch.jl")
include("ranges.jl")
include("sums.jl")

bounds = parse.(Int, split(ARGS[1], ':'))
for seed in first(bounds):last(bounds)
    p = Program(seed)
    "sums" in ARGS ? (seed % 4 == 3 ? write_products(p) : write_sums(p)) :
    seed % 8 == 7 ? write_ranges(p) : isodd(seed) ? write_arithmetic(p) : write_dispatch(p)
    write("$seed.error", end_with_failure(p))
    write("$seed.jl", take!(p.source))
    write("$seed.out", take!(p.output))
end
