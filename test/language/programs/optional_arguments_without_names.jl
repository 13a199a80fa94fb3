f(::Type{T}=Int, _=3) where T = zero(T)
println(f(), f(Float32))

# expect: 00.0
