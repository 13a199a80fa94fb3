# Julia compiles a function together with its callees, before any of it runs. The macro sees to it
# that the expression's share of that work happens inside the window.

"""
    @record expr -> Recording

Evaluate `expr` in the caller's scope, and record what Julia loads, lowers and compiles meanwhile,
on all threads. The result shows as a report, and has the expression's value in `value`. If `expr`
throws, the recording ends and is discarded. Recordings cannot nest or overlap.

The calls in `expr` are dispatched at run time, as at top level, so that they are not compiled
before the recording starts. In a local scope, those inside a loop are left as they are.

```julia
r = @record sum(sin, 1:10)
r.value
why(r, "sum")
```
"""
macro record(expression)
    expanded = expand_macros(__module__, expression)
    # The prompt has the soft scope rule, but not a file that it includes.
    at_prompt = isinteractive() && Base.source_path(nothing) === nothing
    statement = Meta.isexpr(expanded, :module) ? expanded :
                Expr(:block, (at_prompt ? (Expr(:softscope, true),) : ())..., __source__, expanded)
    evaluate = :($(Core.eval)($__module__, $(QuoteNode(statement))))
    Meta.isexpr(expanded, :module) && return in_window(evaluate, __source__)
    code = esc(dispatch_late(expanded, false))
    forces_compile(expanded) && !has_escape(expanded) || return in_window(code, __source__)
    # In global scope Julia would compile the whole statement first, so there it goes to `eval`.
    # Lowering tells the scope by a variable, and inference then skips the other branch. The
    # variable is new each time, since a soft scope would take an earlier one for a global.
    marker = esc(gensym(:scope))
    code = Expr(:if, Expr(:islocal, marker), code, evaluate)
    return Expr(:block, :($marker = nothing), in_window(code, __source__))
end

# Unlike `try`, this opens no scope. A Ctrl-C that came during a long call of C is thrown at the next
# safepoint, which can be the start of close_window. So that is called twice.
function in_window(@nospecialize(code), source::LineNumberNode)
    close = :($close_window(window))
    body = Expr(:tryfinally, Expr(:block, :($open_window(window)), code), close)
    return Expr(:block, source,
                :(local window = $new_window()),
                :(local value = $(Expr(:tryfinally, body, close))),
                :($Recording(value, window)))
end

# It then comes from another macro, and only its escaped parts belong to the caller's module.
function has_escape(@nospecialize(e))
    e isa Expr && e.head !== :quote || return false
    e.head === :escape && return true
    for argument in e.args
        has_escape(argument) && return true
    end
    return false
end

# What cannot be expanded in the caller's module is left to Julia, which knows where it was written.
function expand_macros(caller::Module, @nospecialize(e))
    if !has_escape(e)
        return try
            macroexpand(caller, e)
        catch exception
            cause = exception isa LoadError ? exception.error : exception
            cause isa UndefVarError ? e : rethrow()
        end
    end
    e.head === :macrocall && return e
    result = Expr(e.head)
    for argument in e.args
        push!(result.args, expand_macros(caller, argument))
    end
    return result
end

# Does top-level code with this in it go to the compiler, and not to the interpreter?
function forces_compile(@nospecialize(e))
    e isa Expr && !is_definition(e) || return false
    e.head in (:for, :while, :typed_comprehension, :foreigncall, :symbolicgoto) && return true
    e.head === :call && is_foreign(name_of(e.args[1])) && return true
    e.head === :meta && :force_compile in e.args && return true
    for argument in e.args
        forces_compile(argument) && return true
    end
    return false
end
