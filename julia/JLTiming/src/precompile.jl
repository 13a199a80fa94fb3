# What a first recording runs, so that it does not wait for this package's own compiles.

for expression in (:(f(x)), :(for i in x f(i) end))
    var"@record"(LineNumberNode(1), @__MODULE__, expression)
    assertion_code(@__MODULE__, LineNumberNode(1), expression, "compiles")
end
precompile(new_window, ())
precompile(open_window, (Window,))
precompile(close_window, (Window,))
precompile(keep_profile, (Window, Ptr{UInt8}, Base.RefValue{Csize_t}))
precompile(Recording, (Any, Window))
precompile(judge, (Recording, String))
precompile(record_result, (Any, Expr, LineNumberNode))
precompile(tell_test, (Module, Any, Expr, LineNumberNode))
precompile(why, (Recording, String))
for f in (report, instances, compiles, timings, precompile_statements)
    precompile(f, (Recording,))
end
for view in (Recording, Report)
    precompile(show, (IOContext{Base.TTY}, MIME"text/plain", view))
end
