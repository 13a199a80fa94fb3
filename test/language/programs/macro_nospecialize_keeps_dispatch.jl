kind(::Int) = "int"
kind(_) = "other"
f(@nospecialize(x)) = (kind(x), typeof(x))
function g(x, y)
    @nospecialize x
    return x + y
end
h(@nospecialize(x::Real)) = 2x
println(f(1), f("a"), f((1, 2)), g(1, 2), g(1.5, 2), h(0x02))

# expect: ("int", Int64)("other", String)("other", Tuple{Int64, Int64})33.54
