function counts()
    down(k) = k == 0 ? 0 : down(k - 1)
    map(down, Int[])
end
println(counts())

# error: 3:5: unsupported: an empty result whose element type is not inferred; write T[...]
