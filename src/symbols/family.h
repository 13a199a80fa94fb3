/* Each call shortens a name, in place, to that of its family. Any text is safe to pass. */
#ifndef JLT_SYMBOLS_FAMILY_H
#define JLT_SYMBOLS_FAMILY_H

/* "int ns::f<int>(int) const::'lambda'()::operator()" becomes "ns::f::'lambda'::operator()". */
void jlt_family_fold_cxx(char *name);

/* "<Vec<u8> as Extend<u8>>::extend::<Bytes>" becomes "<Vec as Extend>::extend". */
void jlt_family_fold_rust(char *name);

/* "parse.specialized.1" becomes "parse". Other dots stay, as in "Main.square". */
void jlt_family_fold_plain(char *name);

#endif
