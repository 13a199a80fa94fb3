f() = break

# error: 1:7: syntax: break or continue outside loop
