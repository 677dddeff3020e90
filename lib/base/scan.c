#include "base/scan.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>

#include "base/path.h"
#include "base/step.h"
#include "base/text.h"
#include "base/worker.h"

#define CROWD 2000

static pid_t next_pid(DIR *proc) {
    for (struct dirent *entry; proc && (entry = readdir(proc));) {
        long pid = text_to_number(entry->d_name, INT_MAX);

        if (pid > 0)
            return (pid_t)pid;
    }
    return 0;
}

typedef struct Scan {
    int proc;
    const char *prefix;
    const pid_t *pids;
    size_t count;
} Scan;

/* One system call for each process: a node may have tens of thousands. */
static void scan_run(void *result, const void *argument) {
    const Scan *scan = argument;
    bool *matches = result;

    for (size_t i = 0; i < scan->count; i++) {
        char link[32], text[PATH_MAX];

        snprintf(link, sizeof(link), "%d/exe", scan->pids[i]);
        ssize_t size = readlinkat(scan->proc, link, text, sizeof(text) - 1);
        if (size >= 0)
            text[size] = '\0';
        matches[i] = (size >= 0 ||
                      (errno == EACCES && process_file(scan->pids[i], "comm", text, sizeof(text)) >= 0)) &&
                     text_after(path_name(text), scan->prefix);
    }
}

/* Of a crowd, a worker takes the second half. */
static void scan_share(const Scan *all, bool *matches) {
    Scan first = *all, second = *all;
    Worker worker;

    first.count /= 2;
    second.pids += first.count;
    second.count -= first.count;
    if (all->count < CROWD ||
        worker_start(&worker, scan_run, &second, second.count * sizeof(bool), STEP_PATIENCE) < 0) {
        scan_run(matches, all);
        return;
    }
    scan_run(matches, &first);
    worker_wait_any(&worker, 1);

    bool finished = worker_status(&worker) == 0;
    worker_stop(&worker, matches + first.count);
    if (!finished)
        scan_run(matches + first.count, &second);
}

Processes processes_find(const char *prefix) {
    struct {
        pid_t *items;
        size_t count;
    } pids = {0};
    Processes found = {0};
    DIR *proc = opendir("/proc");

    if (!proc)
        return found;
    for (pid_t pid, self = getpid(), parent = getppid(); (pid = next_pid(proc));)
        if (pid != self && pid != parent)
            LIST_APPEND(pids, pid);

    bool *matches = arena_alloc(pids.count * sizeof(bool));
    scan_share(&(Scan){dirfd(proc), prefix, pids.items, pids.count}, matches);
    closedir(proc);

    for (size_t i = 0; i < pids.count; i++) {
        Process process;

        if (matches[i] && process_read(pids.items[i], &process) == 0)
            LIST_APPEND(found, process);
    }
    return found;
}

pid_t socket_find_owner(ino_t inode) {
    DIR *proc = opendir("/proc");
    pid_t pid;

    while ((pid = next_pid(proc)) && !process_has_socket(pid, inode))
        continue;
    if (proc)
        closedir(proc);
    return pid;
}
