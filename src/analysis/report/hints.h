/* Advice names jlt's commands. JLTiming.jl sets JL_TIMING_HINTS=julia, for its own functions. */
#ifndef JLT_HINTS_H
#define JLT_HINTS_H

/* Takes over a text from malloc, and returns it or its replacement. */
char *jlt_hints_adapt(char *text);

#endif
