leaf(x) = 1
middle(x) = leaf(x) + 1
top(x) = [middle(x) for _ in 1:2]
println(top(1))
leaf(x::Int) = 0.5f0
println(top(1), top(1.0))

# expect: [2, 2]
# expect: Float32[1.5, 1.5][2, 2]
