items = Any[1, 2.5]
first_and_rest(rest) = (items[1], rest...)
println(first_and_rest((2, 3)))

# expect: (1, 2, 3)
