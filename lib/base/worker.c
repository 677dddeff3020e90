#include "base/worker.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <grp.h>

#define NOBODY 65534
#define WORKERS_MAX 16
#define INHERITED_MAX 64 /* more descriptors than this program ever has open */

struct WorkerPage {
    _Atomic usec_t deadline;
    _Atomic bool returned;
    max_align_t result[];
};

static struct WorkerPage *own_page;
static int own_fd = -1;

static pid_t dying; /* a worker that has delivered, and is not reaped yet */

void workers_reap(void) {
    if (dying)
        waitpid(dying, NULL, 0);
    dying = 0;
}

static void die_with(pid_t parent) {
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) < 0 || getppid() != parent)
        _exit(EXIT_FAILURE);
}

int worker_start(Worker *worker, WorkerFunction *function, const void *argument, size_t size,
                 usec_t allowance) {
    size_t total = sizeof(struct WorkerPage) + size;
    pid_t parent = getpid();
    int ends[2];

    *worker = (Worker){.fd = -1, .size = size};
    if (pipe2(ends, O_CLOEXEC) < 0)
        return -EMFILE;

    CLOSES int child_end = ends[1];
    worker->fd = ends[0];
    struct WorkerPage *page = mmap(NULL, total, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED) {
        fd_close(&worker->fd);
        return -ENOMEM;
    }
    page->deadline = now() + allowance;
    worker->page = page;
    worker->result = page->result;

    pid_t pid = fork();
    if (pid < 0) {
        worker_stop(worker, NULL);
        return -EAGAIN;
    }

    /* No later child, least of all one without privileges, may write here. */
    madvise(page, total, MADV_DONTFORK);
    if (pid > 0) {
        worker->pid = pid;
        return 0;
    }

    die_with(parent);
    dying = 0;
    fd_close(&own_fd);
    own_fd = child_end;
    own_page = page;
    function(page->result, argument);
    page->returned = true;
    close(own_fd); /* the parent need not wait while our memory is torn down */
    workers_reap();
    _exit(EXIT_SUCCESS);
}

static bool has_ended(const Worker *worker, int timeout) {
    return poll(&(struct pollfd){.fd = worker->fd, .events = POLLIN}, 1, timeout) > 0;
}

int worker_status(const Worker *worker) {
    bool ended = has_ended(worker, 0);

    if (worker->page->returned)
        return 0;
    if (ended)
        return -ECHILD;
    return now() >= worker->page->deadline ? -ETIMEDOUT : WORKER_RUNNING;
}

usec_t worker_next_look(const Worker *worker) {
    /* The child may bring its deadline forward meanwhile. */
    return MIN(worker->page->deadline, now() + 2 * SEC);
}

void worker_stop(Worker *worker, void *result) {
    if (!worker->page)
        return;

    if (worker->pid > 0) {
        /* A first-level worker that has returned is reaping its own. Deeper ones may be hostile. */
        if (own_page || !worker->page->returned)
            kill(worker->pid, SIGKILL);
        /* A process that waits for a hung FUSE server outlives even SIGKILL. */
        if (has_ended(worker, 100)) {
            workers_reap();
            dying = worker->pid;
            worker->pid = 0;
        }
    }
    if (result)
        memcpy(result, worker->result, worker->size);
    munmap(worker->page, sizeof(struct WorkerPage) + worker->size);
    worker->page = NULL;
    fd_close(&worker->fd);
}

size_t worker_wait_any(const Worker *workers, size_t count) {
    for (;;) {
        struct pollfd fds[WORKERS_MAX];
        usec_t wake = FOREVER;
        size_t running = 0;

        for (size_t i = 0; i < MIN(count, WORKERS_MAX); i++) {
            if (!workers[i].page)
                continue;
            if (worker_status(&workers[i]) != WORKER_RUNNING)
                return i;

            usec_t look = worker_next_look(&workers[i]);
            wake = MIN(wake, look);
            fds[running++] = (struct pollfd){.fd = workers[i].fd, .events = POLLIN};
        }
        if (running == 0)
            return count;

        /* If this process is a worker itself, waiting for others is not a hang. */
        worker_allow(wake - now() + 2 * SEC);
        poll(fds, running, msec_until(wake));
        worker_allow(10 * SEC);
    }
}

int worker_run(WorkerFunction *function, const void *argument, void *result, size_t size, usec_t allowance) {
    Worker worker;
    int r = worker_start(&worker, function, argument, size, allowance);

    if (r < 0)
        return r;
    worker_wait_any(&worker, 1);
    r = worker_status(&worker);
    worker_stop(&worker, result);
    return r == WORKER_RUNNING ? -ETIMEDOUT : r;
}

void worker_allow(usec_t allowance) {
    if (own_page)
        own_page->deadline = now() + allowance;
}

void worker_close_inherited(void) {
    for (int fd = STDERR_FILENO + 1; fd < INHERITED_MAX; fd++)
        if (fd != own_fd)
            close(fd);
}

void privileges_drop(void) {
    pid_t parent = getppid();

    if (geteuid() == 0 && (setgroups(0, NULL) < 0 || setresgid(NOBODY, NOBODY, NOBODY) < 0 ||
                           setresuid(NOBODY, NOBODY, NOBODY) < 0))
        _exit(EXIT_FAILURE);
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    prctl(PR_SET_DUMPABLE, 0);
    die_with(parent); /* a change of user clears it */
}
