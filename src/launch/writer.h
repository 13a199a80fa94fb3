/* A recording's file while it grows. Each piece is written whole or not at all. */
#ifndef JLT_LAUNCH_WRITER_H
#define JLT_LAUNCH_WRITER_H

#include "jl_timing/profile_file.h"
#include "profile/pack.h"

typedef struct jlt_writer {
    jlt_file file;
    jlt_profile_plan plan; /* its strings are borrowed */
    jlt_packer packer;
    jlt_buffer notes;   /* every record so far that is not a process, */
    size_t notes_saved; /* and how many bytes of them the file has */
    uint32_t processes; /* that the file has */
    uint32_t unwritten; /* and that it could not take, */
    int error;          /* for this cause */
} jlt_writer;

/* Returns 0 or an errno value. The caller clears the writer in any case. */
int jlt_writer_create(jlt_writer *writer, const jlt_profile_plan *plan);

/* In a forked child whose parent went on writing, and died. */
void jlt_writer_resume(jlt_writer *writer, jlt_section_visitor *visit, void *context);

/* Adds a sealed record, and frees it. On a full disk it waits in memory for a later chance. */
void jlt_writer_note(jlt_writer *writer, jlt_buffer record);
void jlt_writer_say(jlt_writer *writer, bool is_loss, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Adds sealed records that are too many to keep as notes. Returns 0 or an errno value. */
int jlt_writer_append(jlt_writer *writer, const jlt_buffer *records);

/* A profile in the scratch folder. */
typedef struct jlt_entry {
    const char *path;
    pid_t pid;
    const jlt_buffer *usage; /* as for jlt_pack */
    /* If set, it is called once: after the write, or before a second try if the disk is full. */
    void (*remove)(const struct jlt_entry *entry);
} jlt_entry;

/* What cannot be added is put on record as a loss. */
void jlt_writer_add(jlt_writer *writer, const jlt_entry *entry);

/* Marks the recording as ended. Returns 0, or the cause of the first write that was given up. */
int jlt_writer_close(jlt_writer *writer);
void jlt_writer_clear(jlt_writer *writer);

#endif
