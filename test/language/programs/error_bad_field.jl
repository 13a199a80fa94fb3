struct Point
    x::Int
end
f(p) = p.y
println("before")
f(Point(1))

# expect: before
# error: 4: FieldError
