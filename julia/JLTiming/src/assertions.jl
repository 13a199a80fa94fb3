# Assertions for Test. `jlt check` gives the verdict. With any hook missing, a count of 0 is an error.

# Loading Test would take longer than loading this package.
const TEST = Base.PkgId(Base.UUID("8dfed614-e22c-5e08-85e1-65c5234f0b40"), "Test")

"""
    @test_no_compiles expr

A test that passes if Julia compiles nothing to machine code while `expr` runs. A failure lists
each compile with its cause. It is an error if `expr` throws, or if the hooks miss some compiles.

Julia may have inlined an earlier call of the same function, which does not compile it on its own.
To warm up inside a function or a loop, use `@record expr`.
"""
macro test_no_compiles(expression)
    return assertion_code(__module__, __source__, expression, "compiles")
end

"""
    @test_no_recompiles expr

As [`@test_no_compiles`](@ref), but first compiles pass. It fails for code that was invalidated and
is compiled again, and names the definition that invalidated it.
"""
macro test_no_recompiles(expression)
    return assertion_code(__module__, __source__, expression, "recompiles")
end

function assertion_code(caller::Module, source::LineNumberNode, @nospecialize(expression),
                        measure::String)
    shown = QuoteNode(Expr(:macrocall, Symbol("@test_no_", measure), nothing, expression))
    code = in_window(esc(dispatch_late(expand_macros(caller, expression), true)), source)
    attempt = :(try
        $judge($code, $measure)
    catch exception
        exception isa InterruptException && rethrow()
        $Thrown(exception, $(Base.current_exceptions)())
    end)
    return :($record_result($attempt, $shown, $(QuoteNode(source))))
end

struct Thrown
    exception::Any
    stack::Any
end

const Fact = @NamedTuple{key::String, value::String}

# Returns nothing, or the text of the failure.
function judge(r::Recording, measure::String)
    BROKEN = 3
    outcome = try_jlt(r, ["check", "input"]; input="$measure all == 0\n")
    if outcome.status == BROKEN
        return measure == "compiles" ? describe(compiles(r), "compile") : describe_recompiles(r)
    end
    gaps = rows(Fact, r, "FROM facts WHERE key IN ('not covered', 'switched off')")
    isempty(gaps) && outcome.succeeded && return nothing
    cause = isempty(gaps) ? complaint(outcome) :
            join(String["$(gap.key): $(gap.value)" for gap in gaps], "; ")
    error("cannot count the $measure: $cause")
end

function describe(found::Vector{Compile}, noun::String)
    MOST = 20
    lines = [string(length(found), " ", noun, length(found) == 1 ? "" : "s")]
    for row in first(found, MOST)
        push!(lines, "    " * row.instance)
        push!(lines, string("        ", coalesce(row.reason, "cause unknown"),
                            ismissing(row.detail) ? "" : " by $(row.detail)",
                            ismissing(row.triggered_by) ? "" : ", needed by $(row.triggered_by)",
                            ismissing(row.call_file) ? "" : ", called at $(row.call_file):$(row.call_line)"))
    end
    length(found) > MOST && push!(lines, "    and $(length(found) - MOST) more")
    return join(lines, '\n')
end

# Code that is only inferred again, or compiled twice, has no row with this reason.
function describe_recompiles(r::Recording)
    found = filter(row -> isequal(row.reason, "invalidated"), compiles(r))
    return isempty(found) ? "recompiles\n" * String(report(r)) : describe(found, "recompile")
end

function record_result(@nospecialize(verdict), shown::Expr, source::LineNumberNode)
    Test = Base.root_module_exists(TEST) ? Base.root_module(TEST) : Base.require(TEST)
    return Base.invokelatest(tell_test, Test, verdict, shown, source)
end

function tell_test(Test::Module, @nospecialize(verdict), shown::Expr, source::LineNumberNode)
    result = verdict isa Thrown ? Test.Threw(verdict.exception, verdict.stack, source) :
             Test.Returned(verdict === nothing, verdict, source)
    return Test.do_test(result, shown)
end
