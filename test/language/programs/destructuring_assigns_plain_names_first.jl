pair() = (5, 2)
function from_call()
    v, i = [0, 0, 0], 1
    v[i], i = pair()
    v
end
function from_list()
    v, i, j = [0, 0, 0], 1, 3
    v[i], i = 5, 2
    v[i], i = 6, j - 2
    v[i], i = 7, j
    v[i], i = 8, true
    v
end
println(from_call(), from_list())

mutable struct Cell
    next
end
function relink(a, b)
    cell, next = a, b
    cell.next, cell = 1, next
    cell, other = a, b
    cell.next, cell = 2, other
    (a, b)
end
println(relink(Cell(0), Cell(0)))

# expect: [0, 5, 0][0, 6, 8]
# expect: (Cell(1), Cell(2))
