f() = return
g(x) = if x; 1; end
println(f(), " ", g(false), " ", g(true) == nothing, " ", f() === nothing)

# expect: nothing nothing false true
