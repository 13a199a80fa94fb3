function describe(unit, x)
    text(n::Integer) = "$n whole $unit"
    text(n) = "$n $unit"
    return text(x)
end
println(describe("m", 1), ", ", describe("s", 1.5))

# expect: 1 whole m, 1.5 s
