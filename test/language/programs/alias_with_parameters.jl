const Maybe{T} = Union{T,Nothing}
Triple{T<:Real} = NTuple{3,T}
struct Link{T}
    next::Maybe{Link{T}}
end
struct Both{A,B} end
const Flipped{A,B} = Both{B,A}
kind(::Triple) = "triple"
kind(_) = "other"
println(Link{Int}(nothing), " ", Maybe{Int}, " ", Flipped{Int,Bool} === Both{Bool,Int})
println(kind((1, 2, 3)), " ", kind((1, 2, 3.0)), " ", (1, 2, 3) isa Triple{Int})
Triple{String}

# expect: Link{Int64}(nothing) Union{Nothing, Int64} true
# expect: triple other true
# error: 12:1: TypeError: in an alias, in T, expected T<:Real, got String
