f(n) = n == 0 ? 1 : g(n - 1) / 2
g(n) = n == 0 ? true : f(n - 1) + 1
println(f(0), " ", f(3), " ", g(0), " ", g(1), " ", g(4))

# expect: 1 0.75 true 2 1.75
