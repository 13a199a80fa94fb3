# Nested dual numbers: each derivative order specialises every operator again.
struct Dual{T<:Number} <: Number
    value::T
    slope::T
end

Base.:+(a::Dual, b::Dual) = Dual(a.value + b.value, a.slope + b.slope)
Base.:-(a::Dual, b::Dual) = Dual(a.value - b.value, a.slope - b.slope)
Base.:*(a::Dual, b::Dual) = Dual(a.value * b.value, a.value * b.slope + a.slope * b.value)
Base.:*(k::Float64, a::Dual) = Dual(k * a.value, k * a.slope)
Base.zero(a::Dual) = Dual(zero(a.value), zero(a.value))
Base.one(a::Dual) = Dual(one(a.value), zero(a.value))

derivative(f) = x -> f(Dual(x, one(x))).slope
curve(x) = x * x * x * x * x - 2.0 * (x * x * x) + x

const d1 = derivative(curve)
const d2 = derivative(d1)
const d3 = derivative(d2)
const d4 = derivative(d3)
println("$(curve(1.5)) $(d1(1.5)) $(d2(1.5)) $(d3(1.5)) $(d4(1.5))")
println(typeof(Dual(Dual(1.0, 0.0), Dual(1.0, 0.0))))

# expect: 2.34375 12.8125 49.5 123.0 180.0
# expect: Dual{Dual{Float64}}
