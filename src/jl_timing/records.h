/* Building the records of a profile in memory. The caller frees each buffer. */
#ifndef JLT_RECORDS_H
#define JLT_RECORDS_H

#include "jl_timing/bytes.h"
#include "jl_timing/names.h"
#include "jl_timing/profile_format.h"

/* Begin a record, put its fields, then seal it: that pads it, and fills in its length. */
jlt_buffer jlt_record_begin(jlt_record_type type);
void jlt_record_seal(jlt_buffer *record);

/* Not yet sealed. `dropped` has JLT_LOSS_SLOTS counts. */
jlt_buffer jlt_name_record(jlt_name_kind kind, uint32_t id, const jlt_name *name);
jlt_buffer jlt_losses_record(uint32_t error, bool buffered, const uint64_t *dropped);

/* Sealed: a sentence for a recording. */
jlt_buffer jlt_notice_record(bool is_loss, const char *text);

#endif
