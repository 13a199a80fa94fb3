#include "launch/writer.h"

#include "jl_timing/guest.h"
#include "jl_timing/supervisor.h"
#include "profile/scratch.h"

#include <limits.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int jlt_writer_create(jlt_writer *writer, const jlt_profile_plan *plan) {
    *writer = (jlt_writer){.plan = *plan};
    return jlt_profile_file_create(&writer->file, plan);
}

static int append(jlt_file *file, void *bytes, size_t size) {
    JLT_QUIET_IO();
    off_t start = file->size;
    int error = size ? jlt_file_append(file, &(struct iovec){bytes, size}, 1) : 0;
    if (error && file->size > start && ftruncate(file->fd, start) == 0)
        file->size = start;
    return error;
}

static void give_up(jlt_writer *writer, int error, uint32_t processes) {
    writer->error = writer->error ?: error;
    writer->unwritten += processes;
    jlt_profile_file_set_error(&writer->file, writer->error, writer->unwritten);
}

/* Both have a head of the same size. */
static int copy_content(const jlt_file *from, jlt_file *to) {
    char bytes[1 << 16];
    int error = 0;
    for (ssize_t size; !error && (size = pread(from->fd, bytes, sizeof bytes, to->size));)
        error = size < 0 ? errno : append(to, bytes, (size_t)size);
    return error;
}

/* Whatever now has the path is someone else's, unless it is empty. */
static void start_again(jlt_writer *writer, bool content_is_intact) {
    jlt_file old = writer->file;
    struct stat info;
    writer->plan.apart = stat(old.path, &info) == 0 && info.st_size > 0;
    if (!writer->plan.apart)
        unlink(old.path);
    if (jlt_profile_file_create(&writer->file, &writer->plan) != 0) {
        jlt_file_close(&writer->file);
        writer->file = old;
        return;
    }
    off_t head_size = writer->file.size;
    int error = content_is_intact ? copy_content(&old, &writer->file) : ESTALE;
    jlt_file_close(&old);
    if (error && ftruncate(writer->file.fd, head_size) == 0) {
        writer->file.size = head_size;
        jlt_packer_clear(&writer->packer);
        writer->notes_saved = 0;
    }
    if (writer->error || (error && writer->processes))
        give_up(writer, error, error ? writer->processes : 0);
    writer->processes = error ? 0 : writer->processes;
}

/* The command may have removed the file, as by `make clean`, or written over it. */
static void mend(jlt_writer *writer) {
    struct stat info;
    jlt_profile_head head;
    if (jlt_file_check(&writer->file) != 0 || !jlt_profile_head_read(writer->file.fd, &head) ||
        head.id != writer->plan.id)
        start_again(writer, false);
    else if (fstat(writer->file.fd, &info) == 0 && info.st_nlink == 0)
        start_again(writer, true);
}

static int save_notes(jlt_writer *writer) {
    mend(writer);
    if (writer->notes.size == writer->notes_saved)
        return writer->notes.failed ? ENOMEM : 0;
    int error = append(&writer->file, writer->notes.data + writer->notes_saved,
                       writer->notes.size - writer->notes_saved);
    if (!error)
        writer->notes_saved = writer->notes.size;
    return writer->notes.failed ? ENOMEM : error;
}

void jlt_writer_resume(jlt_writer *writer, jlt_section_visitor *visit, void *context) {
    writer->file.lock = NULL; /* the descriptor holds the lock too */
    int fd = dup(writer->file.fd);
    FILE *file = fd < 0 ? NULL : fdopen(fd, "rb");
    uint64_t end;
    jlt_profile_head head;
    if (file && jlt_profile_head_read(fd, &head) && head.id == writer->plan.id &&
        jlt_packer_resume(&writer->packer, file, &end, visit, context) &&
        ftruncate(fd, (off_t)end) == 0) {
        writer->file.size = (off_t)end;
        writer->error = (int)head.error;
        writer->unwritten = head.unwritten;
    }
    if (file)
        fclose(file);
    else if (fd >= 0)
        close(fd);
}

void jlt_writer_note(jlt_writer *writer, jlt_buffer record) {
    jlt_put_bytes(&writer->notes, record.data, record.failed ? 0 : record.size);
    writer->notes.failed |= record.failed;
    free(record.data);
    save_notes(writer);
}

void jlt_writer_say(jlt_writer *writer, bool is_loss, const char *format, ...) {
    char text[PATH_MAX + 256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    jlt_writer_note(writer, jlt_notice_record(is_loss, text));
}

int jlt_writer_append(jlt_writer *writer, const jlt_buffer *records) {
    save_notes(writer);
    return records->failed ? ENOMEM : append(&writer->file, records->data, records->size);
}

static bool pack(jlt_writer *writer, const jlt_entry *entry, jlt_packed *packed) {
    FILE *file = jlt_scratch_entry_open(entry->path);
    if (!file) {
        snprintf(packed->error, sizeof packed->error, "%s",
                 errno == ESTALE ? "a later run replaced its profile" : strerror(errno));
        return false;
    }
    bool whole = jlt_pack(&writer->packer, file, entry->path, entry->usage, packed);
    fclose(file);
    return whole;
}

void jlt_writer_add(jlt_writer *writer, const jlt_entry *entry) {
    save_notes(writer);
    jlt_packed packed = {0};
    bool whole = pack(writer, entry, &packed);
    int error = whole ? append(&writer->file, packed.records.data, packed.records.size) : 0;
    if (!whole)
        jlt_writer_say(writer, true, "process %d is missing: %s", entry->pid, packed.error);
    if (entry->remove)
        entry->remove(entry);
    if (entry->remove && (error == ENOSPC || error == EDQUOT))
        error = append(&writer->file, packed.records.data, packed.records.size);
    if (error) {
        give_up(writer, error, packed.processes);
    } else if (whole) {
        jlt_packer_commit(&writer->packer);
        writer->processes += packed.processes;
    }
    free(packed.records.data);
}

int jlt_writer_close(jlt_writer *writer) {
    jlt_buffer record = jlt_record_begin(JLT_RECORD_CLOSE);
    jlt_record_seal(&record);
    jlt_writer_note(writer, record);
    int error = save_notes(writer);
    if (error)
        give_up(writer, error, 0);
    jlt_profile_file_stamp(&writer->file);
    return writer->error;
}

void jlt_writer_clear(jlt_writer *writer) {
    jlt_file_close(&writer->file);
    jlt_packer_clear(&writer->packer);
    free(writer->notes.data);
    *writer = (jlt_writer){0};
}
