nothing || true

# error: 1:1: TypeError: non-boolean (Nothing) used in boolean context
