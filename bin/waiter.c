#include "waiter.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "base/hung.h"
#include "base/worker.h"
#include "pace.h"

#define TICK (250 * MSEC)
#define GRACE (250 * MSEC)  /* that a pass gets to finish once something has changed */
#define SPACING (20 * MSEC) /* between passes in a burst of events */

struct Shared {
    Progress progress;
    WatchList watches;
    Memory memory;
    Report reports[3]; /* the latest, the one before, and the one being written */
};

/* Whether a change has cut the pass short. */
typedef struct Cut {
    bool made;
    Mounts mounts; /* just after the latest */
} Cut;

static Shared *signal_shared;
static int signal_status;

static void command_end(Shared *shared) {
    if (shared && shared->progress.steps.group > 1)
        kill(-shared->progress.steps.group, SIGKILL);
}

static void on_signal(int number) {
    command_end(signal_shared);
    _exit(signal_status);
}

void waiter_exit_on_signal(int status) {
    signal_status = status;
    signal(SIGTERM, on_signal);
    signal(SIGINT, on_signal);
}

void waiter_init(Waiter *waiter, const char *unit, Purpose purpose, Caller caller) {
    Shared *shared = mmap(NULL, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

    if (shared == MAP_FAILED)
        abort();
    *waiter = (Waiter){
        .order = {.unit = unit, .purpose = purpose, .caller = caller, .settings = settings_load("")},
        .memory = &shared->memory,
        .report = &shared->reports[0],
        .previous = &shared->reports[1],
        .began = now(),
        .shared = shared,
    };
    if (caller != CALLER_SHELL)
        memory_load(unit, waiter->memory);
    events_init(&waiter->events);
    waiter->mark = arena_mark();
    signal_shared = shared;
}

static Report *report_spare(const Waiter *waiter) {
    Report *report = waiter->shared->reports;

    while (report == waiter->report || report == waiter->previous)
        report++;
    return report;
}

/* A worker that is stuck for good must not keep a reader of our output from seeing its end. */
static void output_release(void) {
    CLOSES int null = open("/dev/null", O_RDONLY | O_CLOEXEC);

    dup2(null, STDOUT_FILENO);
    dup2(null, STDERR_FILENO);
}

static void pass_work(void *unused, const void *argument) {
    const Waiter *waiter = argument;
    Shared *shared = waiter->shared;

    signal(SIGTERM, SIG_DFL);
    signal(SIGINT, SIG_DFL);
    madvise(shared, sizeof(*shared), MADV_DONTFORK);
    if (waiter->order.caller == CALLER_SHELL)
        output_release();
    steps_attach(&shared->progress.steps, &waiter->hung);
    watch_attach(waiter->events.fds[EVENT_FILES], &shared->watches);
    watch_path(SETTINGS_FILE);
    watch_path(SETTINGS_FILE ".d/");
    if (waiter->order.caller == CALLER_WATCHER) /* someone else's start shows there */
        watch_path(memory_path(waiter->order.unit));
    pass_run(&waiter->order, &shared->progress, &shared->memory, report_spare(waiter));
}

static void events_await(Waiter *waiter, int fd, usec_t deadline) {
    if (waiter->tick) {
        waiter->tick(waiter);
        deadline = MIN(deadline, now() + TICK);
    }
    if (events_wait(&waiter->events, fd, deadline))
        waiter->changed = true;
}

/* Whether to start the pass afresh because something has changed. Only once, as something slow must get its
 * time even on a host where things change all the time. A request that is probably under way is left to
 * finish, since it would have to be made again. Knocking at a controller that is not there, or at a mount
 * that is gone, can always go. */
static bool is_worth_cutting(const Waiter *waiter, const Cut *cut) {
    Cause cause = waiter->failure ? waiter->failure->cause : CAUSE_NONE;

    if (!streq(check_current(&waiter->shared->progress), "controller"))
        return !cut->made || step_was_remounted(&waiter->shared->progress.steps.current, cut->mounts);
    return cause == CAUSE_CONTROLLER_UNREACHABLE || (cause == CAUSE_CONTROLLER_UNRESOLVED && !cut->made);
}

static void settings_reload(Waiter *waiter) {
    arena_release(waiter->mark);
    waiter->order.settings = settings_load("");
}

/* Returns as worker_status() does: WORKER_RUNNING if it was cut off by the deadline or by a change. */
static int pass_attempt(Waiter *waiter, usec_t deadline, const Cut *cut, pid_t *stuck) {
    usec_t grace_ends = now() + (cut->made ? STEP_PATIENCE : GRACE);
    Worker worker;

    waiter->changed = false;
    waiter->shared->progress.steps = (StepLog){0};
    int r = worker_start(&worker, pass_work, waiter, 0, STEP_PATIENCE);
    if (r < 0)
        return r;

    while ((r = worker_status(&worker)) == WORKER_RUNNING && now() < deadline) {
        usec_t wake = worker_next_look(&worker);

        if (waiter->changed && now() < grace_ends)
            wake = MIN(wake, grace_ends);
        else if (waiter->changed && is_worth_cutting(waiter, cut))
            break;
        if (waiter->hung.count > 0)
            wake = MIN(wake, now() + BESIDE_A_HANG);
        events_await(waiter, worker.fd, MIN(deadline, wake));
    }
    worker_stop(&worker, NULL);
    command_end(waiter->shared);
    *stuck = worker.pid;
    return r;
}

/* Runs the pass again until it gets past whatever hangs or crashes. */
static bool pass_complete(Waiter *waiter, usec_t deadline) {
    Progress *progress = &waiter->shared->progress;
    bool outdated = false;
    Cut cut = {0};

    progress->crashed = 0;
    hung_steps_forgive(&waiter->hung);
    for (unsigned mishaps = 0; now() < deadline;) {
        pid_t stuck = 0;
        int r = pass_attempt(waiter, deadline, &cut, &stuck);

        hung_steps_add(&waiter->hung, &progress->steps.abandoned, -progress->steps.abandoned_group);
        if (r == WORKER_RUNNING) {
            settings_reload(waiter);
            cut = (Cut){true, mounts_current()};
            if (stuck || progress->steps.group)
                hung_steps_add(&waiter->hung, &progress->steps.current, stuck ?: -progress->steps.group);
            hung_steps_forgive(&waiter->hung);
            continue;
        }

        /* A change may have mended what the rest of this pass takes for hung. */
        outdated = outdated || (waiter->changed && (waiter->hung.count > 0 || r == -ETIMEDOUT));
        if (r == 0) {
            waiter->changed = waiter->changed || outdated;
            return true;
        }
        if (r == -ETIMEDOUT && hung_steps_add(&waiter->hung, &progress->steps.current, stuck))
            continue;
        if (mishaps++ > 0) /* once may be someone's kill, or the OOM killer */
            progress->crashed |= 1U << progress->current;
        if (mishaps > CHECKS_MAX) {
            Report *report = report_spare(waiter);

            memset(report, 0, offsetof(Report, results));
            report->daemon = "the daemon";
            report->results[report->count++] =
                result_make("checks", STATE_WARN, CAUSE_UNVERIFIED, "The checks cannot be run", NULL);
            return true;
        }
    }
    return false;
}

static bool patience_has_grown(const Memory *memory) {
    for (size_t i = 0; i < CHECKS_MAX; i++)
        if (memory->patience[i])
            return true;
    return false;
}

bool waiter_look(Waiter *waiter, usec_t deadline) {
    if (waiter->look_began)
        settings_reload(waiter);
    waiter->look_began = now();
    pace_order(waiter);
    /* A pass that may be long has to hear of changes. */
    if (!waiter->events.watches && patience_has_grown(waiter->memory))
        events_open(&waiter->events, &waiter->shared->watches);
    if (!pass_complete(waiter, deadline))
        return false;

    const Report *report = report_spare(waiter);
    const Result *failure = report_first(report, STATE_FAIL);
    if (failure && !(waiter->failure && waiter->failure->cause == failure->cause)) {
        waiter->failure_began = now();
        waiter->failing_since = time(NULL);
    }
    waiter->previous = waiter->report;
    waiter->report = report;
    waiter->failure = failure;

    /* Automounts and containers come and go all day, and change nothing about the controller's answer. */
    waiter->events.ignores_mounts = failure && cause_info(failure->cause)->class == CLASS_CONTROLLER;
    return true;
}

int waiter_ask_state(Waiter *waiter) {
    waiter->order.state = &waiter->state;
    return manager_unit_state(waiter->order.unit, &waiter->state);
}

bool waiter_heed_manager(Waiter *waiter, usec_t deadline) {
    Strings variables = waiter->order.caller == CALLER_SHELL ? manager_environment() : (Strings){0};
    uint64_t command = waiter->report->command;

    waiter_ask_state(waiter);
    LIST_FOREACH(variable, variables)
        if (!text_after(*variable, "PATH=") && !text_after(*variable, "LANG") &&
            !text_after(*variable, "LC_"))
            waiter->order.asks_manager = true;
    if (!waiter->order.asks_manager && !(command && unit_state_differs(&waiter->state, command)))
        return true;
    if (!waiter_look(waiter, deadline))
        return false;
    waiter->shared->reports[waiter->previous - waiter->shared->reports].count = 0; /* nobody was told of it */
    return true;
}

void waiter_pause(Waiter *waiter, usec_t deadline) {
    usec_t due = pace_next_look(waiter);

    deadline = MIN(deadline, due);

    /* Only a pass can set watches, and a healthy start should not pay for them: closing an inotify instance
     * takes longer than all checks. So the first long pause is skipped in favour of a pass that sets them. */
    if (!waiter->events.watches && due - now() > 200 * MSEC) {
        events_open(&waiter->events, &waiter->shared->watches);
        return;
    }

    workers_reap();
    events_await_process(&waiter->events, waiter->report->awaited);
    while (!waiter->changed && now() < deadline)
        events_await(waiter, -1, deadline);
    if (waiter->changed)
        sleep_until(MIN(deadline, waiter->look_began + SPACING));
}
