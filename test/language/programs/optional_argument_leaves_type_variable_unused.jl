f(x::Int=1, y::S=2.0) where {S} = (x,S)
println(f(), f(3), f(3,"a"))

# expect: (1, Float64)(3, Float64)(3, String)
