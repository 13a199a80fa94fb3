fits(::Vector{T}, ::T) where {T} = T
fits(_, _) = "no"
println(fits([1], 2), " ", fits([1], 2.0), " ", fits(Real[1], 2.0), " ", fits([], "a"))

# expect: Int64 no Real Any
