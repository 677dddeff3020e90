#include "base/process.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>

#include "base/path.h"
#include "base/step.h"
#include "base/text.h"

/* For the headers of EL8. The numbers are the same on every architecture that runs Slurm. */
#ifndef SYS_pidfd_open
#define SYS_pidfd_open 434
#endif
#ifndef SYS_pidfd_send_signal
#define SYS_pidfd_send_signal 424
#endif

#define PF_EXITING 4 /* the kernel's flag for a process whose memory and files are being taken away */

#define VECTOR_MAX (64 * KIB)

/* Reading a process's memory blocks while that process is stuck in a page fault, hence the step. */
ssize_t process_file(pid_t pid, const char *file, char *data, size_t size) {
    char path[64];
    ssize_t got = -1;

    snprintf(path, sizeof(path), "/proc/%d/%s", pid, file);
    if (step_begin(path)) {
        CLOSES int fd = open(path, O_RDONLY | O_CLOEXEC);

        if (fd >= 0)
            got = read(fd, data, size - 1);
        step_end();
    }
    data[MAX(got, 0)] = '\0';
    return got;
}

/* Returns the process's name, which points into `line`, or NULL. */
static const char *stat_read(pid_t pid, char *line, size_t size, Process *process) {
    enum {
        STATE = 3,
        PARENT = 4,
        FLAGS = 9,
        START_TIME = 22
    };

    process_file(pid, "stat", line, size);
    char *name = strchr(line, '('), *rest = strrchr(line, ')');
    if (!name || !rest || !rest[1])
        return NULL;
    *rest = '\0';
    rest += 2;

    for (int number = STATE; number <= START_TIME; number++) {
        const char *field = strsep(&rest, " ");

        if (!field || (number == STATE && (*field == 'Z' || *field == 'X')))
            return NULL;
        if (number == FLAGS && text_to_number(field, LONG_MAX) & PF_EXITING)
            return NULL;
        if (number == PARENT)
            process->parent = (pid_t)text_to_number(field, INT_MAX);
        if (number == START_TIME)
            process->started = text_to_number(field, LONG_MAX) * (SEC / sysconf(_SC_CLK_TCK));
    }
    return name + 1;
}

int process_read(pid_t pid, Process *process) {
    char text[1024];

    *process = (Process){.pid = pid};
    const char *name = stat_read(pid, text, sizeof(text), process);
    if (!name)
        return -ESRCH;
    process->name = arena_strdup(name);

    process_file(pid, "status", text, sizeof(text));
    const char *uid = text_after(strstr(text, "\nUid:"), "\nUid:");
    if (!uid)
        return -ESRCH;
    process->uid = strtoul(uid, NULL, 10);

    const char *executable = path_follow(arena_printf("/proc/%d/exe", pid));
    process->executable = executable ? text_replace(executable, " (deleted)", "") : NULL;
    return 0;
}

bool process_is_alive(pid_t pid, usec_t started) {
    char text[1024];
    Process process = {0};

    return stat_read(pid, text, sizeof(text), &process) && process.started == started;
}

static Strings vector_read(pid_t pid, const char *file) {
    Strings vector = {0};
    char data[VECTOR_MAX];
    ssize_t size = process_file(pid, file, data, sizeof(data));

    for (const char *at = data; at < data + size; at += strlen(at) + 1)
        LIST_APPEND(vector, arena_strdup(at));
    return vector;
}

Strings process_arguments(pid_t pid) {
    return vector_read(pid, "cmdline");
}

Strings process_environment(pid_t pid) {
    return vector_read(pid, "environ");
}

bool process_shares_namespaces(pid_t pid) {
    static const char *const kinds[] = {"pid", "net", "uts"};

    for (size_t i = 0; i < ELEMENTSOF(kinds); i++) {
        const char *theirs = path_follow(arena_printf("/proc/%d/ns/%s", pid, kinds[i]));
        const char *ours = path_follow(arena_printf("/proc/self/ns/%s", kinds[i]));

        if (theirs && ours && !streq(path_name(theirs), path_name(ours)))
            return false;
    }
    return true;
}

bool process_has_socket(pid_t pid, ino_t inode) {
    char path[32], wanted[48], target[48];
    bool found = false;

    snprintf(path, sizeof(path), "/proc/%d/fd", pid);
    int size = snprintf(wanted, sizeof(wanted), "socket:[%ju]", (uintmax_t)inode);
    DIR *fds = opendir(path);
    if (!fds)
        return false;
    for (struct dirent *entry; !found && (entry = readdir(fds));)
        found = readlinkat(dirfd(fds), entry->d_name, target, sizeof(target)) == size &&
                memcmp(target, wanted, size) == 0;
    closedir(fds);
    return found;
}

int process_open(pid_t pid) {
    long fd = syscall(SYS_pidfd_open, pid, 0);

    return fd < 0 ? -errno : (int)fd;
}

int process_signal(pid_t pid, usec_t started, int signal) {
    CLOSES int fd = process_open(pid);

    if (!process_is_alive(pid, started))
        return -ESRCH;
    return (fd >= 0 ? syscall(SYS_pidfd_send_signal, fd, signal, NULL, 0) : kill(pid, signal)) < 0 ? -errno
                                                                                                   : 0;
}
