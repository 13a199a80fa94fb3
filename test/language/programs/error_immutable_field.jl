struct Point
    x::Int
end
p = Point(1)
p.x = 2

# error: 5: setfield!
