m = [1 2; 3 4]
println(map(x -> x / 2, m), " ", [x > 2 for x in m], " ", m == [1.0 2.0; 3.0 4.0], " ", m == [1, 3, 2, 4])

# expect: [0.5 1.0; 1.5 2.0] Bool[0 0; 1 1] true false
