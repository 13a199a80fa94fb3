println(Union{Tuple{Int64},Tuple{String},Tuple{Union{Int64,String}}})

# expect: Tuple{Union{Int64, String}}
