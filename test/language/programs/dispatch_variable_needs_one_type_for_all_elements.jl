struct Box{T}
    item::T
end
content(::Type{<:Box{T}}) where {T} = T
content(::Type) = "open"
println(content(Box{Int}), " ", content(Box), " ", content(Box{<:Real}))

contents(::Vector{<:Box{T}}) where {T} = T
contents(::Vector{<:Box}) = "mixed"
println(contents([Box(1)]), " ", contents([Box(1), Box(2.0)]))
println(eltype(Vector), " ", eltype(Matrix{<:Real}))

# expect: Int64 open open
# expect: Int64 mixed
# expect: Any Any
