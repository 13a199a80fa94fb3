m = [1 2; 3 4]
at = (1, 2)
m[at...] = 7
m[at...] += 1
m[(2,)..., 1] *= 2
println(m, m[at...], Float64[at...])

# expect: [1 8; 6 4]8[1.0, 2.0]
