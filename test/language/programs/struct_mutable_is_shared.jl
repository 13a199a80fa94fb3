mutable struct Counter
    n::Float64
end
bump!(c) = c.n += 1
c = Counter(0)
both = [c, c]
bump!(both[1])
bump!(both[2])
println(c.n, " ", (c.n = 7;), " ", both)

# expect: 2.0 7 Counter[Counter(7.0), Counter(7.0)]
