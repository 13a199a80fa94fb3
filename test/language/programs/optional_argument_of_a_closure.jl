function g(k)
    h(x, y=k) = x+y
    h(1) + h(1,1)
end
println(g(5))

# expect: 8
