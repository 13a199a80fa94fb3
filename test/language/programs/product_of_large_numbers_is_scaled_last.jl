struct W <: Number
    a::Float64
    rest::NTuple{2,Int}
end
W(a) = W(a, (0, 0))
Base.:+(x::W, y::W) = W(x.a + y.a)
Base.:*(x::W, y::W) = W(x.a * y.a)
println((fill(W(0.1), 1, 1) * fill(W(0.2), 1, 1) * W(0.3))[1].a)

# expect: 0.006000000000000001
