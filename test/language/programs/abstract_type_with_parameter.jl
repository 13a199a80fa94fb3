abstract type Container{T} end
struct Single{T} <: Container{T}
    item::T
end
struct Bits <: Container{Bool} end
held(::Container{T}) where {T} = T
println(held(Single(1.0)), " ", held(Bits()), " ", Single{Int} <: Container{Int}, " ", Single <: Container)
println(Single(1) isa Container{Real}, " ", Single(1) isa Container{<:Real}, " ", [Single(true), Bits()])

# expect: Float64 Bool true true
# expect: false true Container{Bool}[Single{Bool}(true), Bits()]
