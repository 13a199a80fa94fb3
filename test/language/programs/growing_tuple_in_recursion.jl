grow(t, n) = n == 0 ? t : grow((t..., n), n - 1)
println(grow((), 12))
println(sum(grow((), 300)))

# expect: (12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1)
# expect: 45150
