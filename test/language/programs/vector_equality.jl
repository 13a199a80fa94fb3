println([1, 2] == [1.0, 2.0], " ", [1, 2] == 1:2, " ", [1] == [1, 2], " ", [NaN] == [NaN], " ", 2:1 == 5:0)

# expect: true true false false true
