println(Vector{Union{Int,Nothing}}(undef, 2), Matrix{Union{Int,Float64}}(undef, 1, 2))
println(Vector{Union{Nothing,String}}(undef, 1))
mutable struct Memo
    key::Int
    value::Union{Int,Nothing}
    Memo(key) = new(key)
end
println(Memo(1), " ", Memo(2).value)

# expect: Union{Nothing, Int64}[nothing, nothing]Union{Float64, Int64}[0.0 0.0]
# expect: Union{Nothing, String}[#undef]
# expect: Memo(1, nothing) nothing
