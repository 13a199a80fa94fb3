f(f, x=1) = f(x)
println(f(sin))

# expect: 0.8414709848078965
