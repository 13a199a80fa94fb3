# A new method invalidates its compiled callers: price(Int64) compiles three times.
rate(x) = 2
price(x) = x * rate(x)
println(price(10))

rate(x::Int64) = 3
println(price(10), " ", price(1.5))

rate(x::Int64) = 5
println(price(10), " ", price(1.5))

# expect: 20
# expect: 30 3.0
# expect: 50 3.0
