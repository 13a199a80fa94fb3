v = [1.0]
v[0] = 2

# error: 2:1: BoundsError: attempt to access 1-element Vector{Float64} at index [0]
