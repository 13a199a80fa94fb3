# Hiding from inference what an expression calls, without a change to what it means.

is_definition(e::Expr) = e.head in (:function, :->, :macro, :struct, :module, :quote) ||
                         (e.head === :(=) && is_signature(e.args[1]))
is_signature(@nospecialize(e)) =
    e isa Expr && (e.head === :call || (e.head in (:where, :(::)) && is_signature(e.args[1])))

opaque(@nospecialize(e)) = Expr(:call, GlobalRef(Core, :compilerbarrier), QuoteNode(:type), e)

function name_of(@nospecialize(callee))
    Meta.isexpr(callee, :., 2) && return name_of(callee.args[2])
    Meta.isexpr(callee, :., 1) && return Symbol('.', name_of(callee.args[1]))
    Meta.isexpr(callee, :escape, 1) && return name_of(callee.args[1])
    callee isa QuoteNode && return name_of(callee.value)
    return callee isa GlobalRef ? callee.name : callee isa Symbol ? callee : :_
end

# Julia knows these by their names: they are not plain calls.
is_foreign(name::Symbol) = name in (:ccall, :cglobal, :llvmcall, :new)
is_dotted(name::Symbol) = startswith(String(name), '.') && name !== :..
is_power(name::Symbol) = name === :^ || name === :.^

is_integer(@nospecialize(e)) = e isa Integer || (Meta.isexpr(e, :escape) && is_integer(e.args[1]))
is_dot_call(e::Expr) = Meta.isexpr(e, :., 2) && Meta.isexpr(e.args[2], :tuple)
is_update(head::Symbol) = endswith(String(head), '=') && !(head in (:(=), :.=, :(:=)))

function is_broadcast(@nospecialize(e))
    e isa Expr || return false
    e.head === :escape && return is_broadcast(e.args[1])
    e.head === :call && return is_dotted(name_of(e.args[1]))
    if e.head === :comparison
        for i in 2:2:length(e.args)
            is_dotted(name_of(e.args[i])) && return true
        end
    end
    return is_dot_call(e) || e.head in (:.&&, :.||)
end

# A closure can use `end` as an index only if what is indexed is a plain variable.
function has_closure(@nospecialize(e))
    e isa Expr || return false
    (is_definition(e) || e.head === :generator) && return true
    for argument in e.args
        has_closure(argument) && return true
    end
    return false
end

# Where the function cannot be hidden, its operands are. A broadcast must stay bare to be fused, and
# has hidden parts of its own. An integer must stay bare to be a literal power.
function hide_operands!(operands::Vector{Any}, indices::AbstractRange{Int}, of_power::Bool=false)
    for i in indices
        e = operands[i]
        if Meta.isexpr(e, :..., 1)
            operands[i] = Expr(:..., opaque(e.args[1]))
        elseif !(is_broadcast(e) || Meta.isexpr(e, (:parameters, :kw)) ||
                 (of_power && i == last(indices) && is_integer(e)))
            operands[i] = opaque(e)
        end
    end
end

const EVALUATE_THEIR_PARTS = (:block, :call, :tuple, :vect, :vcat, :hcat, :ncat, :row, :nrow, :ref,
                              :typed_vcat, :typed_hcat, :typed_ncat, :parameters, :if, :elseif, :&&,
                              :||, :.&&, :.||, :..., :string, :comparison, :try, :tryfinally, :let,
                              :local, :global, :const, :return, :., Symbol("'"), :comprehension,
                              :flatten, :escape)

# The indices of the parts that are code which runs now, and not names, types or a closure's body.
function parts_of(e::Expr, in_loops::Bool)
    head, count = e.head, length(e.args)
    if head === :call && is_foreign(name_of(e.args[1]))
        for i in 4:count # a ccall's arguments follow their types
            name_of(e.args[1]) === :ccall && Meta.isexpr(e.args[i], :tuple) && return i+1:count
        end
        return 1:0
    elseif head in (:(=), :.=) || is_update(head)
        return (head === :(=) && !Meta.isexpr(e.args[1], (:ref, :.)) ? 2 : 1):2
    end
    return head in EVALUATE_THEIR_PARTS ? (1:count) :
           in_loops && head in (:while, :for, :typed_comprehension) ? (1:count) :
           head in (:kw, :generator, :filter) ? (2:count) :
           head in (:do, :(::), :gc_preserve) ? (1:1) : (1:0)
end

# Makes each call in `e` a dispatch at run time. `parent` is the head of what holds it.
function dispatch_late(@nospecialize(e), in_loops::Bool, parent::Symbol=:block)
    e isa Expr && !is_definition(e) || return e
    if is_update(e.head) && !is_dotted(e.head) && e.args[1] isa Symbol && !(parent in (:global, :local))
        call = Expr(:call, Symbol(chop(String(e.head))), e.args[1], e.args[2])
        return Expr(:block, Expr(:(=), e.args[1], dispatch_late(call, in_loops)))
    end
    if e.head === :generator && parent === :typed_comprehension # a loop, and no closure
        iterators = Any[late_iterators(e.args[i]) for i in 2:length(e.args)]
        return Expr(:generator, dispatch_late(e.args[1], in_loops), iterators...)
    end
    result = Expr(e.head)
    append!(result.args, e.args)
    for i in parts_of(e, in_loops)
        result.args[i] = e.head === :for && i == 1 ? late_iterators(e.args[1]) :
                         dispatch_late(e.args[i], in_loops, e.head === :escape ? parent : e.head)
    end
    return hide_function!(result, parent)
end

# A loop over a range keeps its type, so that stepping through it is not compiled on its own.
function late_iterators(@nospecialize(e))
    Meta.isexpr(e, :block) && return Expr(:block, Any[late_iterators(each) for each in e.args]...)
    is_range = Meta.isexpr(e, :(=)) && Meta.isexpr(e.args[2], :call) && name_of(e.args[2].args[1]) === :(:)
    return is_range ? e : dispatch_late(e, true)
end

function hide_function!(e::Expr, parent::Symbol)
    head, parts = e.head, e.args
    if head === :call || is_dot_call(e)
        name = name_of(parts[1])
        if head === :. && is_power(name)
            hide_operands!(parts[2].args, 1:length(parts[2].args), true)
        elseif head === :call && (is_dotted(name) || is_power(name))
            hide_operands!(parts, 2:length(parts), is_power(name))
        elseif !is_foreign(name) && !(name === :(=>) && parent === :parameters)
            parts[1] = opaque(parts[1])
        end
    elseif head === :comparison
        hide_operands!(parts, (is_broadcast(e) ? 1 : 2):2:length(parts))
    elseif head in (:.&&, :.||, :.=) || is_update(head)
        hide_operands!(parts, (head in (:.&&, :.||) ? 1 : 2):2, head in (:^=, :.^=))
    elseif (head === :ref && !has_closure(e)) || head === Symbol("'")
        parts[1] = opaque(parts[1])
    elseif head === :string
        return Expr(:call, opaque(GlobalRef(Base, :string)), parts...)
    elseif head === :comprehension && Meta.isexpr(parts[1], (:generator, :flatten))
        return Expr(:call, opaque(GlobalRef(Base, :collect)), parts[1])
    end
    return e
end
