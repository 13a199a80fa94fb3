# Calls that cannot be inlined away.
fib(n) = n < 2 ? n : fib(n - 1) + fib(n - 2)
tak(x, y, z) = y < x ? tak(tak(x - 1, y, z), tak(y - 1, z, x), tak(z - 1, x, y)) : z

work(n) = fib(n) + tak(n - 5, 20, 10)

work(39)
start = ccall(:clock, Clong, ())
checksum = work(39)
microseconds = ccall(:clock, Clong, ()) - start
println(checksum, " ", microseconds)
