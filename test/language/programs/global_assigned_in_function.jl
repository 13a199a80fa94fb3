calls = 0
function note()
    global calls += 1
    global latest = calls * 0.5
end
note(); note()
println(calls, " ", latest)

# expect: 2 1.0
