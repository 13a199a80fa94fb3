f(xs...) = "any"
f(xs::Int...) = "ints"
f(x::Int) = "one"
f(x::Int, y::Float64, zs...) = "mixed"
for args in ((), (1,), (1, 2), (1, 2.0), (1, 2.0, 3), (1.0,))
    println(f(args...))
end

# expect: ints
# expect: one
# expect: ints
# expect: mixed
# expect: mixed
# expect: any
