repeated(f, n) = n == 0 ? f : repeated(x -> f(x) + 1, n - 1)
println(repeated(abs, 15)(-1))

# expect: 16
