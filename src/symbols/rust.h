/* Rust's names. Any text is safe to pass. The caller frees a result, which is NULL out of memory.
 */
#ifndef JLT_SYMBOLS_RUST_H
#define JLT_SYMBOLS_RUST_H

#include <stdbool.h>

/*
 * Reads the legacy mangling, or returns NULL. libiberty's demangler stops at the first character
 * beyond ASCII, and LLVM has none.
 */
char *jlt_rust_demangle_legacy(const char *symbol);

/*
 * The method of a demangled name without its hash. v0 spells out the type that an impl was
 * instantiated for, so "<&[u8] as Go<u8>>::go::<i32>" becomes "<&[T] as Go>::go". A function that
 * is `provided` by its trait is the same for every type, and becomes "Go::go".
 */
char *jlt_rust_method(const char *name, bool provided);

/* Is this the v0 symbol of a function whose body is in a trait, and not in an impl? */
bool jlt_rust_is_provided(const char *symbol);

#endif
