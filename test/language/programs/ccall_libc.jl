println((ccall(:abs, Int32, (Int32,), -3), ccall(:labs, Clong, (Clong,), -4)))
println(ccall(:strlen, Csize_t, (Cstring,), "héllo"), " ", ccall(:getpid, Cint, ()) > 0)

# expect: (3, 4)
# expect: 6 true
