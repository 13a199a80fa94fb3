function f(x)
    g(y) = x + y
    g(1)
end
println(f(2))

# expect: 3
