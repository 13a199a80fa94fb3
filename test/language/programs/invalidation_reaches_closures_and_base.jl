struct Id
    n::Int
end
const matches = v -> v == [Id(1)]
println(matches([Id(3)]))
Base.:(==)(a::Id, b::Id) = a.n % 2 == b.n % 2
println(matches([Id(3)]))

# expect: false
# expect: true
