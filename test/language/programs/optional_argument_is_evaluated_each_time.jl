f(v=Int[]) = push!(v,1)
f()
println(f())

# expect: [1]
