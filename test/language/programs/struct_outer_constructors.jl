struct Point{T<:Real}
    x::T
    y::T
end
Point(x::Real, y::Real) = Point(promote(x, y)...)
Point(x) = Point(x, x)
Point{T}() where {T} = Point{T}(0, 0)
println(Point(1, 2.5), Point(0x01), Point{Float32}(), Point{Int}(1.0, true))

# expect: Point{Float64}(1.0, 2.5)Point{UInt8}(0x01, 0x01)Point{Float32}(0.0f0, 0.0f0)Point{Int64}(1, 1)
