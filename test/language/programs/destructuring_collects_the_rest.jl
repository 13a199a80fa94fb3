head, rest... = (1, 2.0, "c")
println(head, " ", rest)
a, middle..., z = [1, 2, 3, 4]
println(a, " ", middle, " ", z)
rotate((x, others...)) = (others..., x)
println(rotate((1, 2, 3)), rotate(1:3), rotate([1 2; 3 4]))
front..., back = 1, 2
println(front, back)
p, q, r... = [1]

# expect: 1 (2.0, "c")
# expect: 1 [2, 3] 4
# expect: (2, 3, 1)(2, 3, 1)(3, 2, 4, 1)
# expect: (1,)2
# error: 9:1: BoundsError: attempt to access 1-element Vector{Int64} at index [2]
