mutable struct Ring
    value::Int
    next::Ring
    function Ring(value)
        ring = new(value)
        ring.next = ring
        return ring
    end
end
r = Ring(4)
println(r.next.next.value, " ", r.next === r)

# expect: 4 true
