struct Twice{T<:Real}
    x::T
    function Twice{T}(x) where {T<:Real}
        return new(2x)
    end
    Twice(x::T) where {T} = new{T}(3x)
end
println(Twice{Float32}(1), " ", Twice(0x01))

# expect: Twice{Float32}(2.0f0) Twice{UInt8}(0x03)
