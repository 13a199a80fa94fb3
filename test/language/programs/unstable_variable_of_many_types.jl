function pick(k)
    x = nothing
    if k == 1; x = 1 elseif k == 2; x = 2.5 elseif k == 3; x = "s" elseif k == 4; x = 1:2 elseif k == 5; x = [true] end
    x
end
for k in 0:5
    println(pick(k))
end

# expect: nothing
# expect: 1
# expect: 2.5
# expect: s
# expect: 1:2
# expect: Bool[1]
