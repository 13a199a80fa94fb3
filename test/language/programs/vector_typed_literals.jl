println(Int[], Float64[1, 2], Any[1, true], Real[1, 2.5], Union{Int,String}[1, "a"], Bool[1, 0])

# expect: Int64[][1.0, 2.0]Any[1, true]Real[1, 2.5]Union{Int64, String}[1, "a"]Bool[1, 0]
