struct Ordered
    low::Int
    high::Int
    Ordered(a, b) = a <= b ? new(a, b) : new(b, a)
end
println(Ordered(3, 1.0), Ordered(1, 2))

# expect: Ordered(1, 3)Ordered(1, 2)
