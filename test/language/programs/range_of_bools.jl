for a in false:true, b in a:true
    println(a, " ", b)
end
println(typeof(false:true), " ", true:false, " ", length(true:false))

# expect: false false
# expect: false true
# expect: true true
# expect: UnitRange{Bool} true:false 0
