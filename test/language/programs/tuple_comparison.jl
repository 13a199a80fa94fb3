println((1, 2) == (1.0, 2.0), " ", (1, 2) === (1.0, 2.0), " ", (1, (2,)) === (1, (2,)))
println((1,) == (1, 2), " ", (NaN,) == (NaN,), " ", (NaN,) === (NaN,), " ", ([1],) === ([1],))

# expect: true false true
# expect: false false true false
