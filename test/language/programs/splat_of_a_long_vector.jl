howmany(xs...) = length(xs)
println(howmany([i for i in 1:200]...))

# expect: 200
