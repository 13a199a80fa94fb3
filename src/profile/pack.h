/* Packing profiles into the records of a recording: each name once, and the rest compressed. */
#ifndef JLT_PROFILE_PACK_H
#define JLT_PROFILE_PACK_H

#include "profile/profile.h"

/* What one recording has so far. All zero is an empty one. */
typedef struct jlt_packer {
    jlt_names names;
    uint32_t written[JLT_NAME_KINDS]; /* how many of them the file has */
    struct ZSTD_CCtx_s *zstd;
} jlt_packer;

typedef struct jlt_packed {
    jlt_buffer records; /* the caller frees it */
    uint32_t processes;
    char error[JLT_ERROR_BYTES];
} jlt_packed;

/*
 * Packs a profile or a whole recording. `usage` has the fields of a usage record for a process that
 * did not finish, and may be NULL. After a failure the records are of no use.
 */
bool jlt_pack(jlt_packer *packer, FILE *file, const char *path, const jlt_buffer *usage,
              jlt_packed *packed);

/* The records of the last call have reached the file, and the names among them. */
void jlt_packer_commit(jlt_packer *packer);

/*
 * Takes up a recording that another process began. Sets `end` past its last whole record, and
 * visits each process in it. False if it cannot be read.
 */
typedef void jlt_section_visitor(uint64_t id, void *context);
bool jlt_packer_resume(jlt_packer *packer, FILE *file, uint64_t *end, jlt_section_visitor *visit,
                       void *context);

void jlt_packer_clear(jlt_packer *packer);

#endif
