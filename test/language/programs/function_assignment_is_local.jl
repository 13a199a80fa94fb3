x = 1
f() = (x = 2; x)
g() = global x += 10
println(f(), " ", x, " ", g(), " ", x)

# expect: 2 1 11 11
