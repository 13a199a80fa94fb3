for i in 1:2
    for j in (i == 1 && break; 1:2) end
end

# error: 2:25: unsupported: `break` or `continue` in a loop's header
