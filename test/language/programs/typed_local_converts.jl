function f(n)
    x::Float32 = n
    x += 0.1
    return x, n::Int
end
println(f(1))

# expect: (1.1f0, 1)
