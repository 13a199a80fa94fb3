apply(f, x) = f(x)
inc(x) = x + 1
println(apply(inc, 1), " ", apply(sqrt, 4), " ", apply(println, "hi"), " ", inc)

# expect: hi
# expect: 2 2.0 nothing inc
