struct Shifted
    items::Vector{Int}
end
Base.getindex(s::Shifted, i) = s.items[i+1]
Base.setindex!(s::Shifted, x, i) = s.items[i+1] = x
Base.lastindex(s::Shifted) = length(s.items) - 1
s = Shifted([1, 2, 3])
s[0] += 10
println(s[0], " ", s[end])

# expect: 11 3
