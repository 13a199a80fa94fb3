rate(x) = 2
price(x) = x * rate(x)
bill(v) = price(v[1])
println(price(10), " ", bill(Any[10]))
rate(x::Int64) = 3.5
println(price(10), " ", bill(Any[10]), " ", price(1.5))
rate(x::Int64) = 5
println(price(10), " ", bill(Any[10]))

# expect: 20 20
# expect: 35.0 35.0 3.0
# expect: 50 50
