struct P{T}
    x::T
    y::T
    P{T}(x, y=0) where {T} = new{T}(x,y)
    P(x::T=1.5) where T = P{T}(x)
end
println(P{Int}(1), P(), P(2))

# expect: P{Int64}(1, 0)P{Float64}(1.5, 0.0)P{Int64}(2, 0)
