function make()
    fs = []
    for i in 1:3
        square = i^2
        push!(fs, () -> (i, square))
    end
    return fs
end
println([f() for f in make()], [f() for f in [() -> i for i in 1:3]])

# expect: [(1, 1), (2, 4), (3, 9)][1, 2, 3]
