f(::T, ::T) where {T} = "same"
f(::Int, ::Any) = "first is an Int"
println(f(1.0, 2.0), ", ", f(1, 2.0))
f(1, 2)

# expect: same, first is an Int
# error: 4: MethodError
