/*
 * Reads bpftrace's count of lost events from the kernel. From 0.24 it has one for each CPU, and
 * leaves the last CPU's out of what it reports.
 */
#include "launch/trace/parts.h"

#include <dirent.h>
#include <linux/bpf.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The map of the section .data.event_loss_counter. The kernel keeps 15 bytes of a name. */
#define COUNTER_NAME ".data.event_los"

/* Every unused byte of the request must be zero, which only memset assures for a union. */
static int call_bpf(enum bpf_cmd command, union bpf_attr *request) {
    return (int)syscall(SYS_bpf, command, request, sizeof *request);
}

static bool describe_map(int map, struct bpf_map_info *info) {
    memset(info, 0, sizeof *info);
    union bpf_attr request;
    memset(&request, 0, sizeof request);
    request.info.bpf_fd = (uint32_t)map;
    request.info.info_len = sizeof *info;
    request.info.info = (uintptr_t)info;
    return call_bpf(BPF_OBJ_GET_INFO_BY_FD, &request) == 0;
}

/* Opens the map behind one of a process's descriptors. Returns -1 if it is no map. */
static int open_map(pid_t process, const char *descriptor) {
    char line[PATH_MAX];
    snprintf(line, sizeof line, "/proc/%d/fdinfo/%s", process, descriptor);
    FILE *facts = fopen(line, "re");
    if (!facts)
        return -1;
    union bpf_attr request;
    memset(&request, 0, sizeof request);
    while (!request.map_id && fgets(line, sizeof line, facts))
        if (trace_starts_with(line, "map_id:"))
            request.map_id = (uint32_t)strtoul(line + strlen("map_id:"), NULL, 10);
    fclose(facts);
    return request.map_id ? call_bpf(BPF_MAP_GET_FD_BY_ID, &request) : -1;
}

int trace_counter_open(pid_t bpftrace) {
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/fdinfo", bpftrace);
    DIR *descriptors = opendir(path);
    if (!descriptors)
        return -1;
    int map = -1;
    for (struct dirent *entry; map < 0 && (entry = readdir(descriptors));) {
        struct bpf_map_info info;
        map = open_map(bpftrace, entry->d_name);
        if (map >= 0 && !(describe_map(map, &info) && info.type == BPF_MAP_TYPE_ARRAY &&
                          strcmp(info.name, COUNTER_NAME) == 0)) {
            close(map);
            map = -1;
        }
    }
    closedir(descriptors);
    return map;
}

bool trace_counter_close(int counter) {
    if (counter < 0)
        return false;
    struct bpf_map_info info;
    uint8_t *counts = describe_map(counter, &info) ? calloc(1, info.value_size) : NULL;
    uint32_t key = 0;
    union bpf_attr request;
    memset(&request, 0, sizeof request);
    request.map_fd = (uint32_t)counter;
    request.key = (uintptr_t)&key;
    request.value = (uintptr_t)counts;
    bool lost = false;
    if (counts && call_bpf(BPF_MAP_LOOKUP_ELEM, &request) == 0)
        for (size_t i = 0; i < info.value_size; i++)
            lost |= counts[i] != 0;
    free(counts);
    close(counter);
    return lost;
}
