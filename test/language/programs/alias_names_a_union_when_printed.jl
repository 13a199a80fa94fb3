struct Leaf end
struct Fork end
const Tree = Union{Leaf,Fork}
println(Tree[Leaf()], " ", Union{Tree,Nothing}, " ", Union{Leaf,Int})

# expect: Tree[Leaf()] Union{Nothing, Tree} Union{Leaf, Int64}
