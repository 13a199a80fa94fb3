for i in 1:2, j in (i = 5; 1:2) end

# error: 1:20: unsupported: assigning to a loop's variable in its header
