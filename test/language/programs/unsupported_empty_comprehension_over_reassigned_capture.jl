function scaled(v)
    k = 2
    k += 1
    [k * x for x in v]
end
println(scaled([1]))
println(scaled(Int[]))

# expect: [3]
# error: 4:5: unsupported: an empty result whose element type is not inferred; write T[...]
