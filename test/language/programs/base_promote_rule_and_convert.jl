struct Cents <: Real
    n::Int
end
Base.convert(::Type{Cents}, x::Integer) = Cents(100x)
Base.promote_rule(::Type{Cents}, ::Type{<:Integer}) = Cents
Base.:+(a::Cents, b::Cents) = Cents(a.n + b.n)
println(Cents(5) + 2, " ", 0x01 + Cents(5), " ", [Cents(1), 2], " ", promote(1, Cents(1)))

# expect: Cents(205) Cents(105) Cents[Cents(1), Cents(200)] (Cents(100), Cents(1))
