struct Vec
    x::Int
end
Base.:+(a::Vec, b::Vec) = Vec(a.x + b.x)
Base.:-(a::Vec) = Vec(-a.x)
Base.:*(k::Number, a::Vec) = Vec(k * a.x)
Base.zero(::Type{Vec}) = Vec(0)
v = Vec(1)
println(v + 2v + -v + v, sum([v, v]), sum(Vec[]), zeros(Vec, 1))

# expect: Vec(3)Vec(2)Vec(0)Vec[Vec(0)]
