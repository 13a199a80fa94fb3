# Float arithmetic in a loop that exits early.
function escape_time(cx, cy, limit)
    x, y = 0.0, 0.0
    for step in 1:limit
        x, y = x^2 - y^2 + cx, 2x * y + cy
        x^2 + y^2 > 4 && return step
    end
    return limit
end

function work(side, limit)
    total = 0
    for row in 1:side, column in 1:side
        total += escape_time(3column / side - 2, 3row / side - 1.5, limit)
    end
    return total
end

work(800, 1000)
start = ccall(:clock, Clong, ())
checksum = work(800, 1000)
microseconds = ccall(:clock, Clong, ()) - start
println(checksum, " ", microseconds)
