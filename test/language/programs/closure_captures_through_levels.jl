f(::Vector{T}, a) where {T} = b -> c -> T(a + b + c)
println((f(Float32[], 1)(2)(3),))

# expect: (6.0f0,)
