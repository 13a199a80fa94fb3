function sign_of(x)
    if x < 0
        "negative"
    elseif x == 0
        "zero"
    else
        "positive"
    end
end
println(sign_of(-1), " ", sign_of(0.0), " ", sign_of(2))

# expect: negative zero positive
