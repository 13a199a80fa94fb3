struct Tag{N} end
number(::Tag{N}) where {N} = N
tags = Any[Tag{i % 20}() for i in 1:100]
println(sum([number(t) for t in tags]))

# expect: 950
