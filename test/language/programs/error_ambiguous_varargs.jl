f(::Int...) = 1
f(::String...) = 2
println(f(1), f("a"))
f()

# expect: 12
# error: 4: MethodError
