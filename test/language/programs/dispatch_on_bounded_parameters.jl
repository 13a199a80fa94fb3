f(::Vector{<:Integer}) = "integers"
f(::Vector{T}) where {T<:Real} = "reals"
f(::Vector{Real}) = "exactly Real"
f(::Vector{Vector{T}}) where {T} = "nested $T"
f(::AbstractVector) = "abstract"
f(::Matrix) = "matrix"
for x in Any[[1], [1.0], Real[1], [[1f0]], 1:2, ["a"], [1 2]]
    println(f(x))
end

# expect: integers
# expect: reals
# expect: exactly Real
# expect: nested Float32
# expect: abstract
# expect: abstract
# expect: matrix
