const width, (low, high), _ = 2, [3.0, 4], 5
area() = width * (high - low)
println(area())
width = 3

# expect: 2.0
# error: 4:1: invalid assignment to constant Main.width
