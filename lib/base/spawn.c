#include "base/spawn.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "base/step.h"
#include "base/worker.h"

#define OUTPUT_MAX (16 * KIB)
#define EXIT_NOT_EXECUTED 127

static void child_exec(const Spawn *spawn, int output) {
    const char *environment[] = {"PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin",
                                 spawn->variable ?: spawn->another, spawn->variable ? spawn->another : NULL,
                                 NULL};

    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGPIPE, SIG_DFL);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    if (spawn->unprivileged)
        privileges_drop();
    if (chdir("/") == 0)
        execve(spawn->argv[0], spawn->argv, (char **)environment);
    perror(spawn->argv[0]);
    _exit(EXIT_NOT_EXECUTED);
}

/* Waits briefly for output. Closes `fd` at its end. Returns whether there may be more right away. */
static bool collect(int *fd, Buffer *output, int timeout) {
    char excess[4096];
    bool room = output->size < OUTPUT_MAX;

    if (poll(&(struct pollfd){.fd = *fd, .events = POLLIN}, 1, timeout) <= 0)
        return false;

    ssize_t got = room ? read(*fd, output->data + output->size, OUTPUT_MAX - output->size)
                       : read(*fd, excess, sizeof(excess));
    if (got <= 0)
        fd_close(fd);
    else if (room)
        output->size += got;
    return got > 0 && room;
}

/* Leaves the child a zombie, which keeps the number of its process group from being reused. */
static bool has_exited(pid_t pid) {
    siginfo_t info = {0};

    return waitid(P_PID, pid, &info, WEXITED | WNOHANG | WNOWAIT) < 0 || info.si_pid == pid;
}

static int child_run(const Spawn *spawn, Buffer *output) {
    usec_t started = now(), deadline = started + step_patience();
    int ends[2], status;

    if (pipe2(ends, O_CLOEXEC) < 0)
        return -errno;

    CLOSES int fd = ends[0];
    pid_t pid = fork();
    if (pid == 0)
        child_exec(spawn, ends[1]);
    fd_close(&ends[1]);
    if (pid < 0)
        return -errno;
    setpgid(pid, pid);
    step_set_group(pid);
    worker_allow(step_patience() + 10 * SEC);

    /* The end of the output says nothing: a program may close it early, or leave it to a child. */
    bool exited;
    while (!(exited = has_exited(pid)) && now() < deadline)
        if (fd >= 0)
            collect(&fd, output, 20);
        else
            sleep_until(now() + MIN((now() - started) / 20 + 20, 20 * MSEC));
    kill(-pid, SIGKILL);
    if (!exited)
        step_abandon_group();
    step_set_group(0);
    while (collect(&fd, output, 0))
        continue;

    if (!exited)
        return -ETIMEDOUT;
    return waitpid(pid, &status, 0) < 0 ? -errno : status;
}

int spawn_run(const Spawn *spawn, Buffer *output) {
    const char *name = arena_printf("run %s", spawn->argv[0]);

    for (char *const *word = spawn->argv + 1; *word; word++)
        name = arena_printf("%s %s", name, *word);
    *output = (Buffer){.data = arena_alloc(OUTPUT_MAX + 1)};
    if (!step_begin(name))
        return -ETIMEDOUT;

    int r = child_run(spawn, output);
    step_end();
    return r;
}
