struct Modular{N}
    value::Int
    Modular{N}(value) where {N} = new(mod(value, N))
end
Base.:*(a::Modular{N}, b::Modular{N}) where {N} = Modular{N}(a.value * b.value)
println(Modular{7}(5) * Modular{7}(-1), " ", Modular{7} === Modular{3 + 4})

# expect: Modular{7}(2) true
