f(v) = 1 + f(v[1])
v = []
push!(v, v)
f(v)

# error: 1:1: StackOverflowError: the calls nest too deeply
