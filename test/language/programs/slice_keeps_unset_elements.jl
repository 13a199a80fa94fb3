v = Vector{String}(undef, 3)
v[2] = "b"
println(v[1:2], v[:], v[9:8])
v[3:-1:1]

# expect: [#undef, "b"][#undef, "b", #undef]String[]
# error: 4:1: UndefRefError: access to undefined reference
