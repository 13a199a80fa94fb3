"""
Where the time of a first call goes, down to the method instance and the LLVM pass, and why.

    r = @record f(x)

`r` shows as a report. See [`@record`](@ref), [`why`](@ref), [`report`](@ref), [`compiles`](@ref),
[`instances`](@ref), [`timings`](@ref), [`precompile_statements`](@ref), [`save`](@ref),
[`@test_no_compiles`](@ref) and [`@test_no_recompiles`](@ref).
"""
module JLTiming

export @record, @test_no_compiles, @test_no_recompiles
export compiles, precompile_statements, report, save, timings, why

"""
    Recording

What [`@record`](@ref) returns. `value` is the expression's value, and `profile` has the bytes of
the file that [`save`](@ref) writes.
"""
struct Recording
    value::Any
    profile::Vector{UInt8}
end

include("jlt.jl")
include("hooks.jl")
include("late_calls.jl")
include("record.jl")
include("views.jl")
include("tables.jl")
include("assertions.jl")
include("precompile.jl")

end
