try 1 catch end

# error: 1:1: unsupported: try and catch
