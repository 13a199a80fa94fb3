struct Point{N,T<:Real}
    at::NTuple{N,T}
end
println(Point((1, 2)))
const Flat = Point{2}
const Solid{T} = Point{3,T}
const Mark = Point{1,Int}
println([Point((1, 2))], Point((1.0, 2.0, 3.0)), (Point((1,)),), " ", Flat, " ", Solid, " ", Point)
const Other = Point{1,Int}
const Marks = Vector{Mark}
println(Mark, " ", Marks)

# expect: Point{2, Int64}((1, 2))
# expect: Flat{Int64}[Flat{Int64}((1, 2))]Solid{Float64}((1.0, 2.0, 3.0))(Mark((1,)),) Flat Solid Point
# expect: Point{1, Int64} Vector{Point{1, Int64}}
