function f(v)
    for x in v
        x < 4 && push!(v, x + 1)
    end
    v
end
println(f([1]))

# expect: [1, 2, 3, 4]
