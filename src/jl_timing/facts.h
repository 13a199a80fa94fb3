#ifndef JLT_FACTS_H
#define JLT_FACTS_H

/* Adds what the recorder can find out itself: the command, the CPU, the clock, its version. */
void jlt_facts_gather(void);

#endif
