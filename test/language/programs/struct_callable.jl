struct Polynomial{T}
    coefficients::Vector{T}
end
function (p::Polynomial)(x)
    y = zero(x)
    for c in p.coefficients
        y = y * x + c
    end
    return y
end
(::Polynomial{T})() where {T} = T
p = Polynomial([1, 0, -2])
println(p(3), " ", p(0.5), " ", map(p, [1, 2]), " ", p())

# expect: 7 -1.75 [-1, 2] Int64
