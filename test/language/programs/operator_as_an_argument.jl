f(⊕, a) = a ⊕ a
println(f(+, 2))

# expect: 4
