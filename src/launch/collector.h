/*
 * Gathers the processes of a command into one recording. Each host writes a profile of its own into
 * a private folder, so no file of another run can get in. The collector watches those, and packs
 * each as its process ends. Whatever it cannot get is put on record in the recording itself.
 */
#ifndef JLT_LAUNCH_COLLECTOR_H
#define JLT_LAUNCH_COLLECTOR_H

#include "jl_timing/process.h"
#include "launch/scratch_folder.h"
#include "launch/writer.h"
#include "map/map.h"

/* What a second process needs to finish the job. It is shared memory. */
typedef struct jlt_collector_state {
    uint64_t polled_at;
    bool finished;
} jlt_collector_state;

typedef struct jlt_collector {
    jlt_scratch_folder scratch; /* its `error` is the collector's too */
    jlt_writer all;
    char *pattern;      /* of `all`, which is in the scratch folder if the user keeps none */
    char *each_pattern; /* if the user wants a file for each process */
    jlt_buffer paths;   /* strings: the files of `each_pattern` so far */
    bool keeps_all;     /* beside those, once it has finished */
    int each_error;     /* why one of those is not whole, or 0 */

    int replaced;       /* the file that had the path before, or -1 */
    int reports;        /* the socket for the hosts' losses */
    uint64_t ticks;     /* when this process began */
    jlt_buffer watched; /* private */
    jlt_map packed;     /* after a takeover, the ids of processes that `all` has */
    bool folder_was_removed;

    pid_t command;
    int command_status;
    jlt_process_usage command_usage;
    jlt_buffer command_records;

    jlt_collector_state *state;
    pid_t sweeper;
    int sweeper_line;
} jlt_collector;

/*
 * Creates the folder and the recording, and sets the environment for the command. `pattern` is the
 * user's path, or NULL. After a failure there is nothing to close.
 */
bool jlt_collector_open(jlt_collector *collector, const char *pattern);

/* `began` is a date. `status` is as from waitpid, and `usage` what was last seen of the process. */
void jlt_collector_command_began(jlt_collector *collector, pid_t pid, char **words, uint64_t began);
void jlt_collector_command_ended(jlt_collector *collector, int status, uint64_t date,
                                 jlt_process_usage usage);

/* Looks at the processes. Returns the milliseconds until it should look again. */
int jlt_collector_poll(jlt_collector *collector);

/*
 * Gives the command's last processes a moment to end, and packs the rest as they are. `loss`, if
 * not NULL, is put on record with each of those. Finishing then ends the recording.
 */
void jlt_collector_settle(jlt_collector *collector, const char *loss);
void jlt_collector_finish(jlt_collector *collector);

/* Removes the scratch folder. */
void jlt_collector_close(jlt_collector *collector);

/* The same for a command that never ran. It puts back the file that the recording replaced. */
void jlt_collector_cancel(jlt_collector *collector);

/* In sweeper.c: a process that finishes and closes the collector if this one is killed. */
void jlt_sweeper_start(jlt_collector *collector);
void jlt_sweeper_stop(jlt_collector *collector);

#endif
