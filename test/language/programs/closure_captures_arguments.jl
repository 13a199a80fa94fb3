adder(n) = x -> x + n
compose(f, g) = (xs...) -> f(g(xs...))
println(adder(1)(2), " ", adder(0.5)(2), " ", compose(adder(1), *)(2, 3), " ", (() -> 7)())
println(adder(1) === adder(1), " ", typeof(adder(1)) == typeof(adder(1.0)), " ", adder(1) isa Function)

# expect: 3 2.5 7 7
# expect: true false true
