# Abstract types and dispatch that only run time can resolve.
abstract type Shape end
struct Circle <: Shape
    radius::Float64
end
struct Rect <: Shape
    width::Float64
    height::Float64
end
mutable struct Tally
    area::Float64
    seen::Int
end

area(c::Circle) = 3.0 * c.radius^2
area(r::Rect) = r.width * r.height
meets(::Shape, ::Shape) = "some shapes"
meets(::Circle, ::Circle) = "two circles"
meets(::Rect, ::Circle) = "a rectangle and a circle"

function tally(shapes)
    t = Tally(0.0, 0)
    for s in shapes
        t.area += area(s)
        t.seen += 1
    end
    return t
end

shapes = Shape[Circle(1.0), Rect(2.0, 3.5)]
push!(shapes, Circle(0.5))
t = tally(shapes)
println("area $(t.area) in $(t.seen) shapes")
for a in shapes[1:2], b in shapes[2:end]
    println(meets(a, b))
end
for x in Any[1, 2.5, "three", nothing]
    println(typeof(x), " ", x === nothing)
end
println([area(s) for s in shapes])

# expect: area 10.75 in 3 shapes
# expect: some shapes
# expect: two circles
# expect: some shapes
# expect: a rectangle and a circle
# expect: Int64 false
# expect: Float64 false
# expect: String false
# expect: Nothing true
# expect: [3.0, 7.0, 0.75]
