f(::Int, _) = 1
g() = f(1, 1)
println(g())
f(_, ::Int) = 2
g()

# expect: 1
# error: 2: MethodError
