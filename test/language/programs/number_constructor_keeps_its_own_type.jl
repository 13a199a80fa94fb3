struct Residue{N} <: Number
    value::Int
    Residue{N}(x::Integer) where {N} = new(mod(x, N))
end
println(Residue{7}(Residue{7}(10)), " ", log(2, 8), " ", Matrix([1 2]))

# expect: Residue{7}(3) 3.0 [1 2]
