f(a) = a && "right"
g(a) = a || 2.5
println(f(true), " ", f(false), " ", g(true), " ", g(false))

# expect: right false true 2.5
