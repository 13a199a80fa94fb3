struct Metres <: Real
    value::Float64
end
Base.promote_rule(::Type{Metres}, ::Type{Int}) = Metres
Base.:<(a::Metres, b::Metres) = a.value < b.value
Base.:-(a::Metres) = Metres(-a.value)
println(abs(Metres(-2)), abs(Metres(3)))

# expect: Metres(2.0)Metres(3.0)
