var"--odd\"', name"(x) = x + 1
odd = @record var"--odd\"', name"(1)
waiting = @record Libc.systemsleep(0.2)

@testset "tables" begin
    for rows in (instances(first_call), compiles(first_call), compiles(second_call))
        @test isconcretetype(eltype(rows)) && eltype(rows) <: NamedTuple
    end
    rows = instances(first_call)
    @test issorted([row.self_ns for row in rows]; rev=true)
    @test any(row -> (row.method, row.line, row.package) == ("Main.caller", 2, "Main"), rows)
    @test ismissing(first(compiles(first_call)).detail)
    @test JLTiming.csv_fields("a,\"b,\"\"\n\",\n\"\"\"\"\n") == ["a", "b,\"\n", "", "\""]
end

@testset "the report" begin
    text = words(repr(MIME"text/plain"(), first_call))
    @test occursin(r"^recording: [\d.]+ m?s of wall time", text)
    @test occursin(" * ", text) && occursin("Main.caller(Int64)", text) && occursin("Next: why(r, ", text)
    @test !occursin(r"'jlt (why|export|hist)", text) && !occursin("did not fire", text)
    @test occursin("before JLTiming was attached", text) != haskey(ENV, "JL_TIMING_PROFILE")
    wall = match(r"([\d.]+) (m?s) of wall time", String(report(waiting)))
    @test wall[2] == "s" || parse(Float64, wall[1]) >= 200
    @test occursin("LowerPTLS", String(report(first_call; by=:pass, top=:all)))
    @test_throws "--by takes" report(first_call; by=:colour)
end

@testset "why" begin
    @test occursin("needed by Main.caller(Int64)", words(why(first_call, "callee")))
    @test occursin("Reason: ", words(why(odd, only(compiles(odd)))))
    @test occursin("Reason: ", words(why(odd, "--odd\"', name")))
    @test_throws "instances(r)" why(first_call, "nothing of the kind")
end

@testset "files" begin
    @test occursin("Tuple{typeof(Main.caller), Int64}", precompile_statements(first_call))
    @test !occursin("caller", precompile_statements(odd))
    @test precompile_statements(second_call) == ""
    mktempdir() do folder
        withenv("TMPDIR" => folder) do
            @test startswith(read(save(first_call, joinpath(folder, "a.csv")), String), "instance,")
            @test read(save(first_call, joinpath(folder, "a.jlt"))) == first_call.profile
            @test_throws "no such folder" save(first_call, joinpath(folder, "no such folder", "a.html"))
        end
        @test readdir(folder) == ["a.csv", "a.jlt"]
    end
    page = repr(MIME"text/html"(), odd)
    @test occursin(r"^<iframe [^<>]* srcdoc=\"&lt;!doctype html[^\"<>]*\"></iframe>$"i, page)
    withenv("JL_TIMING_JLT" => "/no/such/jlt") do
        @test_throws "/no/such/jlt" report(first_call)
    end
end
