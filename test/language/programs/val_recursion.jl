fib(::Val{0}) = 0
fib(::Val{1}) = 1
fib(::Val{N}) where {N} = fib(Val(N - 1)) + fib(Val{N - 2}())
println(fib(Val(20)))

# expect: 6765
