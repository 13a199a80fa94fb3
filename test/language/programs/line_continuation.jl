x = 1 +
    2
y = (1
     + 2)
println(x,
        y,
)

# expect: 33
