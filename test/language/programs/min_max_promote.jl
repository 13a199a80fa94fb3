println(min(1, 2.5), " ", max(3, 2.5), " ", max(1, 5, 3), " ", min("b", "a"), " ", sqrt(16))

# expect: 1.0 3.0 5 a 4.0
