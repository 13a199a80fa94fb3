total = 0
for i in 1:3
    total += i
end

# error: 3:5: UndefVarError: `total` not defined in local scope (to assign to the global, write `global total`)
