fresh(x) = x - 1
@noinline hidden(x) = x - 2
inside_function() = @test_no_compiles for i in 1:2
    hidden(i)
end

results = Task() do # which has no test set of its own
    Base.invokelatest(Core.eval, @__MODULE__, quote
        @testset Collector "outcomes" begin
            @test_no_compiles fresh(1)
            @test_no_compiles fresh(1)
            @test_no_recompiles fresh(1.0)
            @eval leaf(x::Int) = x + 4
            @test_no_recompiles Base.invokelatest(branch, 1)
            @test_no_compiles error("its own")
            inside_function()
        end
    end)
end |> schedule |> fetch

@testset "assertions" begin
    @test map(typeof, results) == [Test.Fail, Test.Pass, Test.Pass, Test.Fail, Test.Error, Test.Fail]
    texts = String[sprint(show, result) for result in results]
    @test occursin(r"@test_no_compiles fresh\(1\).*1 compile\n +Main.fresh\(Int64\)\n +dispatch"s, texts[1])
    @test occursin("assertions.jl:10", texts[1])
    @test occursin(r"Main.branch\(Int64\)\n +invalidated by Main.leaf\(Int64\)", texts[4])
    @test occursin("its own", texts[5])
    @test occursin("Main.hidden(Int64)", texts[6])
end
