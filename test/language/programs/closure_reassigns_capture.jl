function counter()
    n = 0
    return () -> n += 1
end
next = counter()
println(next(), next(), counter()())

# expect: 121
