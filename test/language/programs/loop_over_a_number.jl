for x in 2.5
    println(x)
end

# expect: 2.5
