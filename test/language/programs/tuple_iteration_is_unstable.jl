function total(t)
    s = 0
    for x in t
        s += x
    end
    return s
end
println((total(()), total((1, 2)), total((0x01, 2f0)), total((1, 2f0, 3.5, true, Int8(1)))))

# expect: (0, 3, 3.0f0, 8.5)
