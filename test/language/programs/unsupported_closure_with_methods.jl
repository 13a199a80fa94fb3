function describe(unit, x)
    text(n::Integer) = "$n whole $unit"
    text(n) = "$n $unit"
    return text(x)
end
println(describe("m", 1), ", ", describe("s", 1.5))

# error: 3:5: unsupported: a local function with several methods, or with a variable's name
