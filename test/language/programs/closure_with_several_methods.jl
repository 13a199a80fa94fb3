function describe(unit, x)
    text(n::Integer) = "$n whole $unit"
    about = "about"
    text(n) = "$about $n"
    text(a, b) = text(a) * " to " * text(b)
    return text(x, 2)
end
println(describe("m", 1), ", ", describe("s", 1.5))
function early()
    f(::Int) = 1
    found = f(1.0)
    f(::Float64) = 2
    found
end
println(early())

# expect: 1 whole m to 2 whole m, about 1.5 to 2 whole s
# expect: 2
