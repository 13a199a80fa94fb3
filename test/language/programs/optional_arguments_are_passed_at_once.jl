f(a=1,b=2) = a+b
f(a::Int) = 100
println(f(), " ", f(1))

# expect: 3 100
