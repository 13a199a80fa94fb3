struct C
    n::Int
end
Base.iterate(c::C, s=1) = s > c.n ? nothing : (s, s+1)
for x in C(3)
    print(x)
end
println()

# expect: 123
