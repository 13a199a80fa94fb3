f(a=1,b=a) = a+b
f(a::Int) = 100
println(f(), " ", f(1))

# expect: 100 100
