function outer(n)
    inner(i, n = n) = i + n
    inner(1)
end
n = 100
println(outer(3))

# expect: 4
