f(::Union{Int,String}) = 1
f(::Union{Int,Nothing}) = 2
println(f("a"), f(nothing))
f(1)

# expect: 12
# error: 4: MethodError
