function timed()
    seconds = @elapsed x = sum(1:10)
    return x, typeof(seconds), 0 <= seconds < 60
end
start = time_ns()
println(timed(), " ", typeof(start), " ", time_ns() >= start)

# expect: (55, Float64, true) UInt64 true
