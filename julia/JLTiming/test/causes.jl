leaf(x) = x + 1
branch(x) = 2 * leaf(x)
before = @record branch(1)
const FIRST_LINE = (leaf(x::Integer) = x + 2; @__LINE__)
after = @record branch(1)
leaf(x::Int) = x + 3
after_another = @record branch(1)
after_early = @record early(1)

@testset "a definition between two recordings" begin
    @test only(compiles(before)).reason == "dispatch"
    row = only(compiles(after))
    @test row.reason == "invalidated"
    @test row.detail == "Main.leaf(Integer) in Main at $(@__FILE__):$FIRST_LINE"
    @test (row.call_file, row.call_line) == (@__FILE__, FIRST_LINE + 1)
    @test occursin("Main.leaf(Int64) in Main", words(why(after_another, branch)))
    @test !occursin("Main.leaf(Integer)", String(report(after_another; by=:invalidation)))
end

@testset "a definition before the first" begin
    row = only(compiles(after_early))
    @test row.reason == "invalidated"
    is_known = VERSION >= v"1.12" || haskey(ENV, "JL_TIMING_PROFILE")
    @test startswith(row.detail, is_known ? "Main.early_leaf(Int64)" : "a change before JLTiming")
end

loading = @record using SharedArrays

@testset "loading" begin
    @test any(row -> row.instance == "[package SharedArrays]" && row.zone == "image", timings(loading))
end
