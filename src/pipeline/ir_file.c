#include "pipeline/ir_file.h"

#include "pipeline/machine.h"

#include <errno.h>
#include <fcntl.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm/Config/llvm-config.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool begins_with(LLVMMemoryBufferRef buffer, const char *bytes) {
    return LLVMGetBufferSize(buffer) >= strlen(bytes) &&
           memcmp(LLVMGetBufferStart(buffer), bytes, strlen(bytes)) == 0;
}

/* LLVM would take an empty file for a module, and call the others a syntax error on line 1. */
static const char *refusal(LLVMMemoryBufferRef file, size_t skipped) {
    if (LLVMGetBufferSize(file) == skipped)
        return "the file is empty";
    if (begins_with(file, "\xff\xfe") || begins_with(file, "\xfe\xff"))
        return "the file is UTF-16; save it as UTF-8";
    if (begins_with(file, "\177ELF"))
        return "this is machine code, not LLVM IR; compile with -emit-llvm";
    if (begins_with(file, "\x1f\x8b") || begins_with(file, "\x28\xb5\x2f\xfd") ||
        begins_with(file, "\3757zXZ") || begins_with(file, "PK\3\4"))
        return "the file is compressed; unpack it first";
    if (begins_with(file, "!<arch>\n"))
        return "this is an archive; extract its bitcode with llvm-ar x";
    return NULL;
}

static void explain_parse_error(const char *cause, bool bitcode, char **error) {
    /* Bitcode errors end with (Producer: 'LLVM22.1.2' Reader: 'LLVM 19.1.7'). */
    static const char producer[] = "Producer: 'LLVM";
    const char *version = strstr(cause, producer);
    long major = version ? strtol(version + strlen(producer), NULL, 10) : 0;
    if (major > LLVM_VERSION_MAJOR)
        jlt_fail(error, "%sThis bitcode is from a newer LLVM (%ld) than jlt was built with (%d)",
                 cause, major, LLVM_VERSION_MAJOR);
    else if (bitcode)
        jlt_fail(error, "%sThis bitcode is cut short, damaged, or from a newer LLVM than %d", cause,
                 LLVM_VERSION_MAJOR);
    else
        jlt_fail(error, "%s", cause);
}

static LLVMModuleRef parse(LLVMContextRef context, LLVMMemoryBufferRef file, const char *path,
                           char **error) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    size_t skipped = begins_with(file, byte_order_mark) ? strlen(byte_order_mark) : 0;
    if (refusal(file, skipped)) {
        jlt_fail(error, "%s: %s", path, refusal(file, skipped));
        return NULL;
    }
    LLVMMemoryBufferRef content = LLVMCreateMemoryBufferWithMemoryRange(
        LLVMGetBufferStart(file) + skipped, LLVMGetBufferSize(file) - skipped, path, true);
    LLVMModuleRef module = NULL;
    char *cause = NULL;
    if (LLVMParseIRInContext(context, content, &module, &cause))
        explain_parse_error(cause, begins_with(file, "BC\xc0\xde"), error);
    LLVMDisposeMessage(cause);
    return module;
}

static LLVMModuleRef load(LLVMContextRef context, const char *path, char **error) {
    LLVMMemoryBufferRef file;
    char *cause;
    if (strcmp(path, "-") == 0 ? LLVMCreateMemoryBufferWithSTDIN(&file, &cause)
                               : LLVMCreateMemoryBufferWithContentsOfFile(path, &file, &cause)) {
        jlt_fail(error, "%s: %s", path, cause);
        LLVMDisposeMessage(cause);
        return NULL;
    }
    LLVMModuleRef module = parse(context, file, path, error);
    LLVMDisposeMemoryBuffer(file);
    return module;
}

LLVMModuleRef jlt_ir_read(LLVMContextRef context, const char *path, char **error) {
    LLVMModuleRef module;
    {
        JL_TIMING(PARSING, read);
        module = load(context, path, error);
    }
    JL_TIMING(PARSING, verify);
    char *cause;
    if (!module || jlt_verify(module, &cause))
        return module;
    jlt_fail(error, "%s: %s", path, cause);
    free(cause);
    LLVMDisposeModule(module);
    return NULL;
}

/* These return 0 or an errno value. */

static int write_and_close(int fd, const char *bytes, size_t size) {
    if (fd < 0)
        return errno;
    int failure = 0;
    while (size > 0 && !failure) {
        ssize_t written = write(fd, bytes, size);
        if (written >= 0) {
            bytes += written;
            size -= (size_t)written;
        } else if (errno != EINTR) {
            failure = errno;
        }
    }
    return close(fd) != 0 && !failure ? errno : failure;
}

static int replace(const char *path, mode_t mode, const char *bytes, size_t size) {
    const char *name = basename(path);
    char *draft;
    if (asprintf(&draft, "%.*s.jlt-%ld.tmp", (int)(name - path), path, (long)getpid()) < 0)
        return ENOMEM;
    int fd = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    int failure = write_and_close(fd, bytes, size);
    if (!failure && rename(draft, path) != 0)
        failure = errno;
    if (failure && fd >= 0)
        unlink(draft);
    free(draft);
    return failure;
}

static int store(const char *path, const char *bytes, size_t size) {
    struct stat info;
    if (strcmp(path, "-") == 0)
        return write_and_close(dup(STDOUT_FILENO), bytes, size);
    if (stat(path, &info) != 0)
        return replace(path, DEFFILEMODE, bytes, size);
    if (!S_ISREG(info.st_mode))
        return write_and_close(open(path, O_WRONLY | O_CLOEXEC), bytes, size);
    /* A link stays a link, and a read-only file stays as it is. */
    char *target = access(path, W_OK) == 0 ? realpath(path, NULL) : NULL;
    int failure = target ? replace(target, info.st_mode & ACCESSPERMS, bytes, size) : errno;
    free(target);
    return failure;
}

bool jlt_ir_write(const char *path, const char *bytes, size_t size, char **error) {
    int failure = store(path, bytes, size);
    return !failure || jlt_fail(error, "cannot write %s: %s", path, strerror(failure));
}
