#include "jl_timing/supervisor.h"

#include "jl_timing/clock.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stddef.h>
#include <string.h>
#include <unistd.h>

static const char *find_folder(uint64_t *id) {
    const char *folder = secure_getenv(JLT_FOLDER_VARIABLE), *name = NULL;
    for (const char *at = folder; at && (at = strstr(at, JLT_SCRATCH_PREFIX)); at++)
        name = at;
    *id = name ? strtoull(name + strlen(JLT_SCRATCH_PREFIX), NULL, 16) : 0;
    return name ? folder : NULL;
}

void jlt_supervisor_offer(const jlt_file *profile, uint64_t id) {
    uint64_t recording;
    const char *folder = find_folder(&recording);
    char name[PATH_MAX];
    if (!folder || strncmp(profile->path, folder, strlen(folder)) == 0)
        return;
    snprintf(name, sizeof name, "%s/%d-%" PRIu64 "-%016" PRIx64 ".jlt", folder, getpid(),
             jlt_date_now(), id);
    if (link(profile->path, name) != 0 && symlink(profile->path, name) != 0)
        jlt_supervisor_report_loss(errno);
}

socklen_t jlt_supervisor_address(uint64_t id, struct sockaddr_un *address) {
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    int size =
        snprintf(address->sun_path + 1, sizeof address->sun_path - 1, "jlt-record-%016" PRIx64, id);
    return (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + (size_t)size);
}

/* A full queue holds other losses, which say enough. */
static bool send_report(uint64_t id, jlt_loss_report report) {
    struct sockaddr_un address;
    socklen_t size = jlt_supervisor_address(id, &address);
    int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0)
        return false;
    bool sent = sendto(fd, &report, sizeof report, 0, (struct sockaddr *)&address, size) >= 0 ||
                errno == EAGAIN;
    close(fd);
    return sent;
}

void jlt_supervisor_report_loss(int error) {
    uint64_t id;
    const char *folder = find_folder(&id), *recording = secure_getenv(JLT_FILE_VARIABLE);
    if (!folder)
        return;
    char name[PATH_MAX], number[16];
    snprintf(name, sizeof name, "%s/%d-%" PRIu64 ".lost", folder, getpid(), jlt_date_now());
    snprintf(number, sizeof number, "%d", error);
    jlt_loss_report report = {getpid(), error};
    if (symlink(number, name) != 0 && !send_report(id, report) && recording)
        jlt_recording_add_late_loss(recording, id, (jlt_loss_report){report.pid, 0});
}

jlt_buffer jlt_loss_record(jlt_loss_report report) {
    char text[256];
    snprintf(text, sizeof text, "process %d is missing: %s%s", report.pid,
             report.error ? "it could not write its profile: "
                          : "it began to record after the command had ended",
             report.error ? jlt_file_error(report.error) : "");
    return jlt_notice_record(true, text);
}

void jlt_recording_add_late_loss(const char *path, uint64_t id, jlt_loss_report report) {
    int fd = open(path, O_RDWR | O_APPEND | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd < 0)
        return;
    jlt_profile_head head;
    jlt_buffer record = jlt_loss_record(report);
    if (!record.failed && jlt_profile_head_read(fd, &head) && head.id == id &&
        write(fd, record.data, record.size) < 0)
        jlt_warn("cannot write %s: %s", path, strerror(errno));
    free(record.data);
    close(fd);
}
