sum = 3
max(a, b) = "mine"
function count(v)
    length = 2
    length
end
println(sum, " ", max(1, 2), " ", count([]))

# expect: 3 mine 2
