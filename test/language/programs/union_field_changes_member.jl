mutable struct Slot
    item::Union{Nothing,Int8,Float64,Tuple{Int,Int}}
end
s = Slot(nothing)
for x in (Int8(-1), 2.5, (1, 2), nothing)
    s.item = x
    println(s)
end

# expect: Slot(-1)
# expect: Slot(2.5)
# expect: Slot((1, 2))
# expect: Slot(nothing)
