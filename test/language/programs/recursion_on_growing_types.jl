wrap(x, n) = n == 0 ? x : wrap([x], n - 1)
println(wrap(1, 4))

# expect: [[[[1]]]]
