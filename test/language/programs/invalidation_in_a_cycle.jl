even(n) = n == 0 ? true : odd(n - 1)
odd(n) = n == 0 ? false : even(n - 1)
println(even(5))
odd(n) = n == 0 ? "odd" : even(n - 1)
println(even(5), " ", even(4))

# expect: false
# expect: odd true
