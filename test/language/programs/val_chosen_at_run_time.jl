f(::Val{true}) = "yes"
f(::Val{1}) = "one"
f(::Val{N}) where {N} = N
for x in Any[true, 1, 0x01, 2, (1, 2), Int]
    println(Val(x), " ", f(Val(x)))
end

# expect: Val{true}() yes
# expect: Val{1}() one
# expect: Val{0x01}() 1
# expect: Val{2}() 2
# expect: Val{(1, 2)}() (1, 2)
# expect: Val{Int64}() Int64
