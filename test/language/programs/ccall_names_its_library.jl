println(ccall((:cos, "libm.so.6"), Float64, (Float64,), 0), " ", ccall((:abs, "libc.so.6"), Cint, (Cint,), -2))
ccall((:cos, "libc.so.6"), Float64, (Float64,), 0)

# expect: 1.0 2
# error: 2:1: could not load symbol "cos" from libc.so.6
