sin([1.0])

# error: 1:1: MethodError: no method matching sin(::Vector{Float64})
