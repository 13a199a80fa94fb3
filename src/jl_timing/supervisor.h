/*
 * How a host reaches the `jlt record` that it runs under, if any. Normally it only writes its
 * profile into a scratch folder. These are for when it cannot, or has a path of its own.
 */
#ifndef JLT_SUPERVISOR_H
#define JLT_SUPERVISOR_H

#include "jl_timing/profile_file.h"
#include "jl_timing/records.h"

#include <sys/socket.h>
#include <sys/un.h>

#define JLT_FOLDER_VARIABLE "JL_TIMING_RECORD_FOLDER" /* where profiles go */
#define JLT_FILE_VARIABLE "JL_TIMING_RECORD_FILE"     /* the recording */
#define JLT_SCRATCH_PREFIX "/.jlt-record-"            /* then the recording's id, in hexadecimal */

/* Adds a profile that lies elsewhere to the folder, as a link named PID-DATE-ID.jlt. */
void jlt_supervisor_offer(const jlt_file *profile, uint64_t id);

/*
 * Says that this process has no profile. The cause may have closed some ways, so it tries three: a
 * symbolic link named PID-DATE.lost whose text is the number, a datagram, and the recording itself.
 */
void jlt_supervisor_report_loss(int error);

typedef struct jlt_loss_report {
    int32_t pid, error;
} jlt_loss_report;

/* Where the datagrams for a recording go. Returns the address's size. */
socklen_t jlt_supervisor_address(uint64_t id, struct sockaddr_un *address);

/* The report as a sealed notice, which the caller frees. */
jlt_buffer jlt_loss_record(jlt_loss_report report);

/* Adds the report to a recording that has been closed, unless another has replaced it. */
void jlt_recording_add_late_loss(const char *path, uint64_t id, jlt_loss_report report);

#endif
