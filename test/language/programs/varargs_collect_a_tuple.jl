rest(first, others...) = others
println(rest(1), rest(1, 2), rest(1, 2.0, "c"), " ", typeof(rest(1, 2, 0x03)))

# expect: ()(2,)(2.0, "c") Tuple{Int64, UInt8}
