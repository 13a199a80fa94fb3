f(a=1, rest...) = (a, rest)
println(f(), f(1,2,3))

# expect: (1, ())(1, (2, 3))
