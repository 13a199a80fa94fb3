println(Vector{T} where T, " ", Vector{<:Integer})
println(Vector{T} where T<:Real)
# expect: Vector Vector{<:Integer}
# error: 2:1: unsupported: printing Vector{<:Real}, which the program writes with `where`
