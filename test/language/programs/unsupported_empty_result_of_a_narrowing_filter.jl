println([x for x in Any["a"] if x isa Int])

# error: 1:9: unsupported: an empty result whose element type is not inferred; write T[...]
