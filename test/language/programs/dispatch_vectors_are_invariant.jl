f(::Vector{Real}) = "reals"
f(::Vector) = "vector"
f(::AbstractVector) = "abstract"
f(::Type{Int}) = "the type"
println(f([1]), " ", f(Real[1]), " ", f(1:2), " ", f(Int))

# expect: vector reals abstract the type
