x = 1
twice() = 2x
println(twice())
x = 1.5
println(twice())

# expect: 2
# expect: 3.0
