/* Rust's names. Any text is safe to pass. The caller frees a result, which is NULL out of memory.
 */
#ifndef JLT_SYMBOLS_RUST_H
#define JLT_SYMBOLS_RUST_H

/*
 * Reads the legacy mangling, or returns NULL. libiberty's demangler stops at the first character
 * beyond ASCII, and LLVM has none.
 */
char *jlt_rust_demangle_legacy(const char *symbol);

/*
 * The method of a demangled name without its hash. v0 spells out the type that an impl was
 * instantiated for, so "<&[u8] as Go<u8>>::go::<i32>" becomes "<&[T] as Go>::go".
 */
char *jlt_rust_method(const char *name);

#endif
