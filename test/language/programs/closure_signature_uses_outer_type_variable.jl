function last_of(::T, ::Val{N}) where {T,N}
    pick(items::NTuple{N,T})::T = items[N]
    pick
end
shifted(v::Vector{T}, k) where {T} = map((x::T) -> T(x + k), v)
println(last_of(0.0, Val(2))((1.0, 2.0)), " ", last_of(0, Val(1))((4,)))
println(shifted([1], 2.0), shifted(Real[1, 2.5], 1))
last_of(0, Val(1))((4.0,))

# expect: 2.0 4
# expect: [3]Real[2, 3.5]
# error: 8:1: MethodError: no method matching pick#1{Type{1}, Type{Int64}}(::Tuple{Float64})
