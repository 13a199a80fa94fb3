get(v, i) = v[i]
println(get([1, 2, 3], 3))
get([1, 2, 3], 4)

# expect: 3
# error: 1:13: BoundsError: attempt to access 3-element Vector{Int64} at index [4]
