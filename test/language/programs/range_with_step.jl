for r in (1:2:8, 10:-3:1, 1:-1:5, 5:2:1, 3:7:3)
    println(r, " ", length(r), " ", [i for i in r], " ", sum(r))
end
println(typeof(1:2:3), " ", (1:3:20)[end], " ", (1:3:20)[2:3])

# expect: 1:2:7 4 [1, 3, 5, 7] 16
# expect: 10:-3:1 4 [10, 7, 4, 1] 22
# expect: 1:-1:2 0 Int64[] 0
# expect: 5:2:4 0 Int64[] 0
# expect: 3:7:3 1 [3] 3
# expect: StepRange{Int64, Int64} 19 4:3:7
