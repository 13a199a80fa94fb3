f(x, y=2, z=x+y) = (x,y,z)
println(f(1), f(1,5), f(1,2,9))

# expect: (1, 2, 3)(1, 5, 6)(1, 2, 9)
