function make()
    fs = []
    i = 0
    while i < 3
        i += 1
        push!(fs, () -> i)
    end
    return fs
end
println([f() for f in make()])

# expect: [3, 3, 3]
