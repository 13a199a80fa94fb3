for i in 1:3, j = i:3
    j == 2 && continue
    i == 3 && break
    println(i, j)
end

# expect: 11
# expect: 13
# expect: 23
