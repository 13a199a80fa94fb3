# The library of hooks, and the window in which it records. src/hooks/entry_points.h has its calls.

using Base.Libc: Libdl

const HOOKS_FILE = "libjl_timing_hooks.so"
const attach_lock = ReentrantLock()
const hooks = Ref{Ptr{Cvoid}}(C_NULL)

mutable struct Window
    const open::Ptr{Cvoid}
    const close::Ptr{Cvoid}
    is_open::Bool
    profile::Vector{UInt8}
end

function load_hooks()
    Sys.islinux() || error("JLTiming needs Linux")
    # `jlt record` may have loaded its own copy, and two would time each other.
    loaded = ccall(:dlopen, Ptr{Cvoid}, (Cstring, Cint), HOOKS_FILE, 0x5) # RTLD_LAZY | RTLD_NOLOAD
    loaded == C_NULL || return loaded
    path = joinpath(dirname(dirname(find_jlt())), "lib", "jl_timing", HOOKS_FILE)
    return Libdl.dlopen(path, Libdl.RTLD_NOW | Libdl.RTLD_LOCAL)::Ptr{Cvoid}
end

function entry_point(library::Ptr{Cvoid}, name::Symbol)
    address = Libdl.dlsym(library, name; throw_error=false)
    address === nothing && error("$(Libdl.dlpath(library)) is too old for this JLTiming")
    return address::Ptr{Cvoid}
end

"""
    JLTiming.attach()

Attach the hooks now, and not at the first [`@record`](@ref). Definitions and packages that come
later can then be named as the causes of recompiles. It takes one garbage collection.
"""
function attach()
    @lock attach_lock begin
        hooks[] == C_NULL || return nothing
        ccall(:jl_generating_output, Cint, ()) == 0 ||
            error("JLTiming cannot record while a package precompiles: use `jlt record` for that")
        library = load_hooks()
        status = ccall(entry_point(library, :jlt_julia_attach_late), Cint, (Cstring, Bool),
                       Base.JLOptions().image_file, current_task() === Base.roottask)
        status == Libc.EAGAIN &&
            error("JLTiming attaches during a garbage collection: call GC.enable(true) first")
        status == 0 || error("JLTiming cannot attach to this Julia: $(Libc.strerror(status))")
        try_hooks(library)
        hooks[] = library
    end
    return nothing
end

# A hook that misses this compile is reported in each recording. And whatever runs inside a window
# has been compiled by the end of it.
function try_hooks(library::Ptr{Cvoid})
    window = new_window(library)
    try
        open_window(window)
        Core.eval(Module(:JLTimingTrial), :(trial(x) = x + 1; trial(1)))
    finally
        Base.invokelatest(close_window, window)
    end
    ccall(entry_point(library, :jlt_julia_check_hooks), Cvoid, ())
end

function new_window(library::Ptr{Cvoid})
    precompile(close_window, (Window,))
    return Window(entry_point(library, :jlt_julia_window_open),
                  entry_point(library, :jlt_julia_window_close), false, UInt8[])
end

@noinline function new_window()
    attach()
    return new_window(hooks[])
end

@noinline function open_window(window::Window)
    status = ccall(window.open, Cint, ())
    window.is_open = status == 0
    status == Libc.EBUSY &&
        error("a recording is under way: @record covers all tasks, so it cannot nest or overlap")
    status == 0 || error("JLTiming cannot record: $(Libc.strerror(status))")
    return nothing
end

# The recorded code may define methods, and none must be able to invalidate this one.
@noinline function close_window(window::Window)
    getfield(window, :is_open) || return nothing
    size = Base.RefValue{Csize_t}(0)
    setfield!(window, :is_open, false)
    data = ccall(getfield(window, :close), Ptr{UInt8}, (Any,), size)
    Base.invokelatest(keep_profile, window, data, size)
    return nothing
end

function keep_profile(window::Window, data::Ptr{UInt8}, size::Base.RefValue{Csize_t})
    data == C_NULL && return
    window.profile = copy(unsafe_wrap(Array, data, size[]))
    Libc.free(data)
end

function Recording(@nospecialize(value), window::Window)
    isempty(window.profile) && error("the recording is lost: it passed 1 GiB, or memory ran out")
    return Recording(value, window.profile)
end
