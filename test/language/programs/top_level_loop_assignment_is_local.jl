x = 1
for i in 1:3
    x = i
end
if true
    y = 2
end
println(x, " ", y)

# expect: 1 2
