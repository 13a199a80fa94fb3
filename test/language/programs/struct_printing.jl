struct Empty end
struct Box{T}
    item::T
end
println(Empty(), " ", Box(1f0), " ", Box(Box("a")), " ", Box{Real}(1), " ", Box([0x01]), " ", Box(Int))
println([Box(1), Box(2)], " ", [Box(1), Box(2.0)], " ", (Empty(), nothing), " ", [Empty()], " ", Box)

# expect: Empty() Box{Float32}(1.0f0) Box{Box{String}}(Box{String}("a")) Box{Real}(1) Box{Vector{UInt8}}(UInt8[0x01]) Box{DataType}(Int64)
# expect: Box{Int64}[Box{Int64}(1), Box{Int64}(2)] Box[Box{Int64}(1), Box{Float64}(2.0)] (Empty(), nothing) [Empty()] Box
