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

struct Probe{N} end
const works = Ref(0)
@noinline work(::Probe) = works[] += 1
Base.getindex(p::Probe, i) = work(p)
Base.setindex!(p::Probe, v, i) = work(p)
Base.adjoint(p::Probe) = work(p)
Base.:/(p::Probe, i) = work(p)
Base.:<(p::Probe, i) = work(p) > i
Base.print(io::IO, p::Probe) = (work(p); nothing)

function forms(p=Probe{1}())
    @test_no_compiles p /= 1
    o = Probe{2}()
    @test_no_compiles o[1]
    q, r, s, t = Probe{3}(), Probe{4}(), Probe{5}(), Probe{6}()
    @test_no_compiles q[1] = 1
    @test_no_compiles r'
    @test_no_compiles s < 1 < 2
    @test_no_compiles "is $t"
    @test_no_compiles let a = work(Probe{7}()) end
    @test_no_compiles GC.@preserve q work(Probe{8}())
    @test_no_compiles for i in work(Probe{9}()) end
    @test_no_compiles Int[work(Probe{10}()) for i in 1:2]
end

@testset "in a function, no form of call is compiled ahead" begin
    outcomes = fetch(@async @testset Collector "forms" begin Base.invokelatest(forms) end)
    @test length(outcomes) == 10
    for (n, outcome) in enumerate(outcomes)
        @test occursin("Main.work(Probe{$n})", sprint(show, outcome))
    end
end
