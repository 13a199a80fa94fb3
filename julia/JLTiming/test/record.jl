@noinline callee(x) = x * x
caller(x) = callee(x) + 1
for name in (:in_function, :in_loop, :in_task, :in_thread, :in_error, :between, :with_keyword, :dotted)
    @eval @noinline $name(x; k=1) = x + k
end

@testset "the collector must be on to attach" begin
    if !haskey(ENV, "JL_TIMING_PROFILE")
        GC.enable(false)
        @test_throws "GC.enable(true)" @record 1
        GC.enable(true)
    end
end

first_call = @record caller(3)
between(1)
second_call = @record caller(3)

@testset "one expression alone" begin
    @test first_call.value == 10
    @test sort(compiled(first_call)) == ["Main.callee(Int64)", "Main.caller(Int64)"]
    rows = timings(first_call)
    for subsystem in ("INFERENCE", "CODEGEN", "LLVM_OPT", "LLVM_EMIT")
        @test has_zone(rows, "Main.callee(Int64)", subsystem)
    end
    @test !any(row -> occursin("JLTiming", row.instance), rows)
    @test second_call.value == 10
    @test isempty(compiles(second_call)) && isempty(instances(second_call))
end

@record assigned = 5
looped = @record for i in 1:2
    in_loop(i)
end

function local_scope(x)
    @record y = in_function(x)
    r = @record (with_keyword(y; k=2), dotted.([y]))
    @record for i in 1:3
        y += i
    end
    return y, r
end

function leaves_early()
    @record return 7
    return 0
end

@testset "the caller's scope" begin
    @test assigned == 5
    @test "Main.in_loop(Int64)" in [row.instance for row in instances(looped)]
    y, r = local_scope(1)
    @test y == 8 && r.value == (4, [3])
    @test any(contains("Main.with_keyword(Int64; k::Int64)"), compiled(r))
    @test "Main.dotted(Int64)" in compiled(r)
    @test leaves_early() == 7
    @test (@record 2^-1).value == 0.5
    @test (@record map(x -> x + 1, (1, 2))[end]).value == 3
    @test (@record [i for i in 1:2]).value == [1, 2]
end

@testset "syntax keeps its meaning" begin
    place = Module()
    Core.eval(place, :(using JLTiming; x = [1, 2, 3]; struct Box{T} content::T end))
    for text in ("ccall(:abs, Cint, (Cint,), -3)", "@ccall abs((-4)::Cint)::Cint", "@views x[2:end] .+ 1",
                 "@elapsed(x[1]^2) >= 0", "(a, b) = (1, 2)", "(; p=1, x)", "+(x...)", "1 < 2 <= 3",
                 "[i for i in x if iseven(i)]", "Int8[i for i in x]", ":(f(1))", "Box{Int}(1)",
                 "try error(\"a\") catch e; e.msg end", "let a = 1; a + 1 end", "round(1.26; digits=1)",
                 "map(x) do i; i + 1 end", "begin h(y)::Int = y; h(1) end", "Base.:+(1, 2)",
                 "(; :a => 1)", "round(1.26; :digits => 1)", "let n = 0; t() = n += 1; t.() .+ x end",
                 "let n = 0; t() = n += 1; (.*)(t.() .+ 0, x) .^ 2 end", "(^).(x, -1)", "0 .< x .< 3",
                 "let n = 0; t() = n += 1; y = copy(x); y .+= t.(); y[end] *= 2; y[1:1] .= 0; y end",
                 "let a = 2; (a ^= -1, a += 1) end", "(x .> 1) .&& isodd.(x)", "x'x", "\"a\$(x[1])\"",
                 "[isodd(i) for i in empty(x)] isa Vector{Bool}", "x[(() -> end)()]")
        @test include_string(place, "r = @record $text").value == include_string(place, text)
    end
end

module Wrappers
using JLTiming
macro twice(e) :(2 * $(esc(e))) end
macro private(e) :(@record @twice $(esc(e))) end
macro looping(e) :(@record(for _ in 1:2; $(esc(e)) end)) end
end

@testset "in a macro, a soft scope, or around a module" begin
    place = Module()
    Core.eval(place, :(using JLTiming; const Wrappers = $Wrappers; seen = Int[]))
    @test Core.eval(place, :(Wrappers.@private length(seen) + 1)).value == 2
    Core.eval(place, :(Wrappers.@looping push!(seen, 0)))
    Core.eval(place, :(@record(for i in 1:1 end)))
    soft = :(for k in 1:2; @record(for _ in 1:1; push!(seen, k) end) end)
    Core.eval(place, Expr(:block, Expr(:softscope, true), soft))
    @test Core.eval(place, :seen) == [0, 0, 1, 2]
    @test nameof(Core.eval(place, :(@record module Inner end)).value) == :Inner
end

@testset "errors and nesting" begin
    @test_throws DomainError @record sqrt(-in_error(1.0))
    @test_throws r"cannot nest" @record @record 1
    @test occursin("cannot nest", (@record fetch(@async try @record 1 catch e e.msg end)).value)
    @test isempty(compiles(@record caller(3)))
end

# In turn, since a thread may otherwise compile what another is about to need.
function on_thread(index, x)
    task = Task(() -> Base.invokelatest(in_thread, x))
    task.sticky = true
    ccall(:jl_set_task_tid, Cint, (Any, Cint), task, index - 1)
    wait(schedule(task))
end

spread = @record begin
    wait(@async in_task(1))
    on_thread(1, 1)
    on_thread(min(2, Threads.nthreads()), 1.0)
end

@testset "tasks and threads" begin
    rows = compiles(spread)
    @test any(row -> row.method == "Main.in_task", rows)
    threads = Set(row.thread for row in rows if row.method == "Main.in_thread")
    @test length(threads) == min(Threads.nthreads(), 2)
end
