q(v) = length(v) <= 1 ? v : [q([x for x in v[2:end] if x < v[1]]); v[1]; q([x for x in v[2:end] if x >= v[1]])]
println(q([3,1,4,1,5,9,2,6]))

# expect: [1, 1, 2, 3, 4, 5, 6, 9]
