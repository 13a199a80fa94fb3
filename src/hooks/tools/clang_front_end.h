/* clang's front end, through the events that it has for -ftime-trace. */
#ifndef JLT_HOOKS_TOOLS_CLANG_FRONT_END_H
#define JLT_HOOKS_TOOLS_CLANG_FRONT_END_H

void clang_front_end_install(void);

#endif
