println(ccall(:hypot, Float64, (Float64, Float64), 3, 4), " ", (ccall(:fabsf, Float32, (Float32,), -1.5),))
scale(x, n) = ccall(:ldexp, Cdouble, (Cdouble, Cint), x, n)
println(scale(1.5, 3))

# expect: 5.0 (1.5f0,)
# expect: 12.0
