climb(::Val{N}, limit) where {N} = N >= limit ? N : climb(Val(N + 1), limit)
println(climb(Val(0), 30))

# expect: 30
