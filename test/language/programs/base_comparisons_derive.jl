struct Version
    n::Int
    label::String
end
Base.:(==)(a::Version, b::Version) = a.n == b.n
Base.:<(a::Version, b::Version) = a.n < b.n
a, b, c = Version(1, "a"), Version(1, "b"), Version(2, "c")
println(a != b, " ", c > a, " ", a <= b, " ", a >= c, " ", [a] == [b], " ", (a, 1) == (b, 1))

# expect: false true true false true true
