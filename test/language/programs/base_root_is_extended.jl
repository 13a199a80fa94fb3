struct Area end
Base.:√(::Area) = 1
println(√Area(), sqrt(Area()))

# expect: 11
