struct Frozen
    x
end
mutable struct Loose
    x
end
a = Loose(1)
println(Frozen(1) === Frozen(1), " ", Frozen(1) == Frozen(1.0), " ", Frozen([1]) == Frozen([1]))
println(a === a, " ", a == Loose(1), " ", Frozen(a) === Frozen(a), " ", Frozen("s") === Frozen("s"))
println(Frozen(NaN) == Frozen(NaN), " ", Frozen(0.0) !== Frozen(-0.0))

# expect: true false false
# expect: true false true true
# expect: true true
