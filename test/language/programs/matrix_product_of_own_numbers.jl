struct D <: Number
    a::Float64
end
Base.:+(x::D,y::D)=D(x.a+y.a)
Base.:*(x::D,y::D)=D(x.a*y.a)
Base.:*(x::Int,y::D)=D(x*y.a)
Base.zero(::D)=D(0)
println([1 2;3 4]*[D(1),D(2)], [D(1) D(2);D(3) D(4)]*[D(1) D(2);D(3) D(4)])

# expect: D[D(5.0), D(11.0)]D[D(7.0) D(10.0); D(15.0) D(22.0)]
