/* Reading IR from a file and writing the result. Messages are freed with free(). */
#ifndef JLT_PIPELINE_IR_FILE_H
#define JLT_PIPELINE_IR_FILE_H

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stddef.h>

/*
 * Reads text or bitcode; - is standard input. Returns a verified module that the caller owns, or
 * NULL with a message that names the file.
 */
LLVMModuleRef jlt_ir_read(LLVMContextRef context, const char *path, char **error);

/*
 * Replaces a regular file in one step, so that a failure leaves it whole. A device or a pipe is
 * written in place, and - is standard output.
 */
bool jlt_ir_write(const char *path, const char *bytes, size_t size, char **error);

#endif
