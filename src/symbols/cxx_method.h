#ifndef JLT_SYMBOLS_CXX_METHOD_H
#define JLT_SYMBOLS_CXX_METHOD_H

/*
 * The method of a C++ name, spelt alike whether clang's front end or a demangler wrote the name.
 * Any text is safe to pass. The caller frees the result, which is NULL when out of memory.
 */
char *jlt_cxx_method(const char *name);

#endif
