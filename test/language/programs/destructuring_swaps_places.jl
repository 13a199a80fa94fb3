mutable struct Cell
    x::Int
end
v, c = [1, 2, 3], Cell(9)
v[1], v[end], c.x = c.x, v[1], v[end]
println(v, " ", c)

# expect: [9, 2, 1] Cell(3)
