struct D <: Number
    a::Float64
    b::Float64
    c::Float64
end
Base.:+(x::D,y::D)=D(x.a+y.a,0,0)
Base.:*(x::D,y::D)=D(x.a*y.a,0,0)
Base.zero(::D)=D(0,0,0)
A=[D(0.1,0,0) D(Inf,0,0);D(0,0,0) D(0,0,0)]
println(A*A)
struct T <: Number
    a::Float64
end
Base.:+(x::T,y::T)=T(min(x.a,y.a))
Base.:*(x::T,y::T)=T(x.a+y.a)
Base.zero(::Type{T})=T(Inf)
Base.zero(::T)=T(Inf)
B=[T(0) T(1);T(Inf) T(2)]
println(B*B, B*B*B)

# expect: D[D(NaN, 0.0, 0.0) D(NaN, 0.0, 0.0); D(0.0, 0.0, 0.0) D(NaN, 0.0, 0.0)]
# expect: T[T(0.0) T(1.0); T(Inf) T(4.0)]T[T(0.0) T(1.0); T(Inf) T(6.0)]
