println(round(2.5), " ", round(3.5), " ", round(-0.4), " ", round(Int, 2.5), " ", round(7))

# expect: 2.0 4.0 -0.0 2 7
