@inline twice(x) = 2x
@noinline function thrice(x)
    3x
end
both(x) = twice(x) + thrice(x)
println(both(1), " ", both(0.5))

# expect: 5 2.5
