struct Both{T}
    a::T
    b::T
end
Both(1, 2.0)

# error: 5: MethodError
