function g(k)
    fact(n, acc=1) = n == 0 ? acc : fact(n-1, acc*n)
    fact(k)
end
println(g(5))

# expect: 120
