total = 0
i = 0
while i < 3
    global i += 1
    global total
    for j in 1:i
        total += j
    end
end
println(total)

# expect: 10
