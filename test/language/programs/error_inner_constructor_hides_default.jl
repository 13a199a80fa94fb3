struct Unit
    x::Int
    Unit() = new(1)
end
println(Unit())
Unit(2)

# expect: Unit(1)
# error: 6: MethodError
