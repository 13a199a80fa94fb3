find(v) = length(v) > 0 ? v[1] : nothing
println(find([5]) % 2)
find(Int[]) % 2

# expect: 1
# error: 3:13: MethodError: no method matching rem(::Nothing, ::Int64)
