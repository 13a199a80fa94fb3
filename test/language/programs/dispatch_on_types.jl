f(::Type{Int}) = "Int"
f(::Type{T}) where {T<:Integer} = "integer $T"
f(::Type{<:Vector}) = "vector"
f(::Type) = "type"
f(_) = "value"
for x in Any[Int, Int8, Integer, Vector{Int}, Vector, String, 1]
    println(f(x))
end

# expect: Int
# expect: integer Int8
# expect: integer Integer
# expect: vector
# expect: vector
# expect: type
# expect: value
