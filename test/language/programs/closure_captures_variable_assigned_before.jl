function scaled(v, k)
    if k < 0
        k = -k
    end
    return map(x -> k * x, v)
end
println(scaled([1, 2], -3))

# expect: [3, 6]
