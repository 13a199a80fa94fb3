const Two{T} = Tuple{T,T}
println(map(x -> x isa Two, Any[(1, 2), (1, 2.0), 3]))
println(Vector{Vector{Int}} <: (Vector{Vector{T}} where T))
println(Tuple{Real,Real} <: Two, " ", Union{Two{Int},Two{Bool}} <: Two)

# expect: Bool[1, 0, 0]
# expect: true
# expect: false true
