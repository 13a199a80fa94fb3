struct Sample
    weight::Float64
    count::UInt8
    note
end
s = Sample(1, 2.0, "n")
println(s, " ", s.weight, " ", s.count, " ", typeof(s))

# expect: Sample(1.0, 0x02, "n") 1.0 2 Sample
