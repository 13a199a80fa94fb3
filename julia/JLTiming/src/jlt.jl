# Finding and running the command jlt, which does all of the analysis.

const PROFILE = "recording"

function find_jlt()
    chosen = get(ENV, "JL_TIMING_JLT", "")
    if !isempty(chosen)
        isfile(chosen) || error("JL_TIMING_JLT is $(repr(chosen)), which is not a file")
        return realpath(chosen)
    end
    # Not @__DIR__, which would stay behind if the package moved with its image.
    package = realpath(something(pkgdir(@__MODULE__), dirname(@__DIR__)))
    for path in ("../../../../bin/jlt", "../../build/bin/jlt")
        isfile(joinpath(package, path)) && return realpath(joinpath(package, path))
    end
    found = Sys.which("jlt")
    found === nothing &&
        error("JLTiming cannot find the command jlt: put it on PATH, or name it in JL_TIMING_JLT")
    return realpath(found)
end

# Under `jlt record`, our own runs of jlt are not to be recorded.
function jlt_environment(width::Int)
    variables = String["JL_TIMING_HINTS=julia", "COLUMNS=$width"]
    for (name, value) in ENV
        if !startswith(name, "JL_TIMING_") && name != "LD_PRELOAD" && name != "COLUMNS"
            push!(variables, "$name=$value")
        end
    end
    return variables
end

struct Outcome
    succeeded::Bool
    status::Int
    out::String
    err::String
end

# It runs in a private folder that has the profile, and `input` as the file of that name.
function try_jlt(r::Recording, arguments::Vector{String}; width::Int=100, input::String="")
    command = Cmd(push!(append!([find_jlt()], arguments), PROFILE))
    folder = mktempdir(; prefix="jlt_", cleanup=false)
    try
        write(joinpath(folder, PROFILE), r.profile)
        write(joinpath(folder, "input"), input)
        out, err = joinpath(folder, "out"), joinpath(folder, "err")
        command = ignorestatus(setenv(command, jlt_environment(width); dir=folder))
        process = run(pipeline(command; stdin=devnull, stdout=out, stderr=err))
        return Outcome(success(process), process.exitcode, read(out, String), read(err, String))
    finally
        rm(folder; recursive=true, force=true)
    end
end

function complaint(outcome::Outcome)
    text = replace(outcome.err, r"^jlt( \w+)?: "m => "", r"\nTry 'jlt .*" => "",
                   "'jlt report --by instance'" => "instances(r)")
    return isempty(text) ? "jlt ended without a result" : String(chomp(text))
end

function run_jlt(r::Recording, arguments::Vector{String}; width::Int=100)
    outcome = try_jlt(r, arguments; width)
    outcome.succeeded || error(complaint(outcome))
    return outcome
end

# For output that is data: what the recording lacks has no place in it.
function data_from_jlt(r::Recording, arguments::Vector{String})
    outcome = run_jlt(r, arguments)
    isempty(outcome.err) || @warn complaint(outcome)
    return outcome.out
end
