/* The records of a recording that list its steps: all processes of the command, hosts or not. */
#ifndef JLT_PROFILE_STEPS_H
#define JLT_PROFILE_STEPS_H

#include "profile/profile.h"

/* All zero to begin with. The caller frees the data of `records`. */
typedef struct jlt_steps_packer {
    jlt_buffer records; /* sealed, and ready for the file */
    jlt_buffer pending;
} jlt_steps_packer;

void jlt_steps_pack(jlt_steps_packer *packer, const jlt_profile_process *step);

/* Call it after the last step. */
void jlt_steps_flush(jlt_steps_packer *packer);

/* The next step of a record. Its strings point into the content. False after the last. */
bool jlt_steps_next(jlt_cursor *content, jlt_profile_process *step);

#endif
