#= outer #= inner =#
   still outer =#
println(1 #= within =# + 2) # after

# expect: 3
