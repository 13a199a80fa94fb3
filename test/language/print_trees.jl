# Prints Julia's tree for each line of a file as syntax.c prints ours, or "error".
list(head, items) = "(" * join([head; map(tree, items)], " ") * ")"
statements(block) = filter(x -> !(x isa LineNumberNode), block.args)
unwrap(x) = Meta.isexpr(x, :block) && x.args[1] isa LineNumberNode ? last(x.args) : x
function is_signature(x)
    while Meta.isexpr(x, :where); x = x.args[1]; end
    Meta.isexpr(x, :(::), 2) && (x = x.args[1])
    Meta.isexpr(x, (:call, :<:))
end

const heads = Dict(:ref => "index", :vect => "vector", :... => "splat", :comparison => "compare",
                   :(=) => "assign", :&& => "and", :|| => "or")

tree(x) = string(x)
function tree(e::Expr)
    head, a = e.head, e.args
    head == :. && a[2] isa QuoteNode && return list("field:$(a[2].value)", a[1:1])
    head == :(::) && return list("declare", reverse(a))
    head == :<: && return length(a) == 1 ? list("bound", a) : list("call", [head; a])
    head == :block && return list("block", statements(e))
    head == :toplevel && return list("block", a)
    head == :(=) && is_signature(a[1]) && return list("function", [a[1], unwrap(a[2])])
    if head == :->
        return list("lambda", [Meta.isexpr(a[1], :tuple) ? a[1] : Expr(:tuple, a[1]), unwrap(a[2])])
    elseif head == :where && Meta.isexpr(a[1], :where)
        return tree(Expr(:where, a[1].args[1], a[2:end]..., a[1].args[2:end]...))
    elseif head != :(=) && endswith(string(head), "=")
        return list("update", [a; chop(string(head))])
    end
    list(get(heads, head, string(head)), a)
end

for line in eachline(ARGS[1])
    parsed = Meta.parse(line; raise = false, depwarn = false)
    println(Meta.isexpr(parsed, (:error, :incomplete)) ? "error" : tree(parsed))
end
