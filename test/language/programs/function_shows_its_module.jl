f(x) = x
println(f, " ", (f, sin), " ", [f], " ", typeof(f), " $f")

# expect: f (Main.f, sin) [Main.f] typeof(f) f
