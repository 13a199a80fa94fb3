names = Vector{String}(undef, 1)
println([names; ["a"]])

# expect: [#undef, "a"]
