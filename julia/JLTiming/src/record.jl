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
    expanded = macroexpand(__module__, expression)
    code = esc(dispatch_late(expanded, false))
    forces_compile(expanded) || return in_window(code, __source__)
    # In global scope Julia would compile the whole statement first, so there it goes to `eval`.
    # Lowering tells the scope by a variable, and inference then skips the other branch.
    marker = esc(Symbol("#JLTiming scope"))
    soft = isinteractive() ? (Expr(:softscope, true),) : ()
    statement = QuoteNode(Expr(:block, soft..., __source__, expanded))
    code = Expr(:if, Expr(:islocal, marker), code, :($(Core.eval)($__module__, $statement)))
    return Expr(:block, :($marker = nothing), in_window(code, __source__))
end

# Unlike `try`, this opens no scope.
function in_window(@nospecialize(code), source::LineNumberNode)
    return Expr(:block, source,
                :(local window = $open_window()),
                :(local value = $(Expr(:tryfinally, code, :($close_window(window))))),
                :($Recording(value, window)))
end

is_definition(e::Expr) = e.head in (:function, :->, :macro, :struct, :module, :quote) ||
                         (e.head === :(=) && is_signature(e.args[1]))
is_signature(@nospecialize(e)) =
    e isa Expr && (e.head === :call || (e.head in (:where, :(::)) && is_signature(e.args[1])))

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

opaque(@nospecialize(e)) = Expr(:call, GlobalRef(Core, :compilerbarrier), QuoteNode(:type), e)

function name_of(@nospecialize(callee))
    Meta.isexpr(callee, :., 2) && return name_of(callee.args[2])
    callee isa QuoteNode && return name_of(callee.value)
    return callee isa GlobalRef ? callee.name : callee isa Symbol ? callee : :_
end

# Julia knows these two kinds by their names: they are not plain calls.
is_foreign(name::Symbol) = name in (:ccall, :cglobal, :llvmcall, :new)
is_syntax(name::Symbol) = name === :^ || startswith(String(name), '.')

const EVALUATE_THEIR_PARTS = (:block, :call, :tuple, :vect, :vcat, :hcat, :row, :ref, :parameters,
                              :if, :elseif, :&&, :||, :..., :string, :comparison, :try, :tryfinally,
                              :local, :global, :return, :.)

# Hides from inference which function each call calls.
function dispatch_late(@nospecialize(e), in_loops::Bool)
    e isa Expr && !is_definition(e) || return e
    parts = e.head in EVALUATE_THEIR_PARTS || (in_loops && e.head === :while) ? eachindex(e.args) :
            e.head in (:(=), :kw, :let, :+=, :-=, :*=, :.=) || (in_loops && e.head === :for) ? (2:2) :
            e.head in (:do, :(::)) ? (1:1) : (1:0)
    result = Expr(e.head)
    append!(result.args, e.args)
    for i in parts
        result.args[i] = dispatch_late(e.args[i], in_loops)
    end
    if e.head === :call && is_syntax(name_of(e.args[1]))
        if length(e.args) > 1 && !Meta.isexpr(e.args[2], (:..., :parameters, :kw))
            result.args[2] = opaque(result.args[2])
        end
    elseif (e.head === :call && !is_foreign(name_of(e.args[1]))) ||
           (Meta.isexpr(e, :., 2) && Meta.isexpr(e.args[2], :tuple))
        result.args[1] = opaque(result.args[1])
    elseif e.head === :comprehension && Meta.isexpr(e.args[1], (:generator, :flatten))
        return Expr(:call, opaque(GlobalRef(Base, :collect)), e.args[1])
    end
    return result
end
