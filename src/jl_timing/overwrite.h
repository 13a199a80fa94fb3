/* Telling a slip, such as `--csv *.ll`, from the wish to replace an old result. */
#ifndef JLT_OVERWRITE_H
#define JLT_OVERWRITE_H

/* What is about to be written. */
typedef enum jlt_content {
    JLT_CONTENT_OTHER,
    JLT_CONTENT_PROFILE,
    JLT_CONTENT_CSV,
    JLT_CONTENT_CHROME, /* a trace as jlt exports it */
    JLT_CONTENT_GZIP,
    JLT_CONTENT_SQLITE,
    JLT_CONTENT_OBJECT,
    JLT_CONTENT_IR,
    JLT_CONTENT_PRECOMPILE,
} jlt_content;

/* How exported precompile statements begin, which tells them from a program of the user's. */
#define JLT_PRECOMPILE_START "# Precompile statements from jlt export"

/* What the file at `path` is, such as "a profile", if it is plainly something else; or NULL. */
const char *jlt_overwrite_victim(const char *path, jlt_content content);

/* The message for the user. It takes the path and the victim. */
#define JLT_OVERWRITE_REFUSAL "%s: refusing to overwrite %s; remove it first, or give another path"

#endif
