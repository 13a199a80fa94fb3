v = push!([1, 2], 3)
v[3, 1] = 7
v[1, 1, 1] = 0
println(v[3, 1], v[end, end], v[:, 1], v[:, :], [1 2; 3 4][1, 2, 1])
cell = [1]
cell[] += 1
println(cell[])
v[1, 2]

# expect: 77[0, 2, 7][0; 2; 7;;]2
# expect: 2
# error: 8:1: BoundsError: attempt to access 3-element Vector{Int64} at index [1, 2]
