y = 5
f(x=y, y=1) = x+y
println(f())

# expect: 6
