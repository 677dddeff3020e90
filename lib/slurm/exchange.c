#include "slurm/exchange.h"

#include <stdlib.h>
#include <sys/socket.h>

#include "base/listeners.h"
#include "base/step.h"
#include "base/text.h"
#include "base/user.h"

#define CONNECT_TIMEOUT (2 * SEC) /* Slurm's own TCPTimeout */
#define LOOKUP_LASTS (10 * SEC)   /* a controller may come back at another address */
#define FOREIGN_MAX 512           /* how much of another protocol's greeting to look at */

typedef struct Job {
    const Exchange *exchange;
    Buffer control_frame, frame;
} Job;

/* At each moment `answer` says what is true if the worker is cut off there. Only a fetch has the config. */
typedef struct Product {
    Answer answer;
    SlurmConfig config[];
} Product;

static void expect_failure(Answer *answer, Outcome outcome, int error, usec_t allowance) {
    answer->reply.outcome = outcome;
    answer->error = error;
    worker_allow(allowance);
}

static int socket_make(const Address *address) {
    const struct timeval timeout = {.tv_sec = CONNECT_TIMEOUT / SEC};
    int fd = socket(address->any.sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);

    setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof(timeout));
    return fd;
}

static bool socket_connect(int fd, Answer *answer) {
    expect_failure(answer, OUTCOME_UNREACHABLE, -ETIMEDOUT, CONNECT_TIMEOUT + SEC);
    if (connect(fd, &answer->address.any, sizeof(answer->address)) == 0)
        return true;
    answer->error = errno == EINPROGRESS ? -ETIMEDOUT : -errno;
    return false;
}

/* Slurm tries only the first address of a family. */
static int connect_any(const Addresses *addresses, Answer *answer) {
    static const int families[] = {AF_INET, AF_INET6};

    for (size_t f = 0; f < ELEMENTSOF(families); f++)
        for (size_t i = 0; i < addresses->count; i++) {
            if (addresses->items[i].any.sa_family != families[f])
                continue;
            answer->address = addresses->items[i];

            int fd = socket_make(&answer->address);
            if (socket_connect(fd, answer))
                return fd;
            fd_close(&fd);
            break;
        }
    return -1;
}

static int host_connect(const Exchange *exchange, Answer *answer) {
    Addresses addresses;

    /* Retrying here costs a few system calls, where a new round of checks would cost milliseconds. */
    for (usec_t attempt = now(), looked_up = 0;;) {
        if (!looked_up || attempt >= looked_up + LOOKUP_LASTS) {
            looked_up = attempt;
            expect_failure(answer, OUTCOME_UNRESOLVED, LOOKUP_TIMED_OUT, step_patience());
            answer->error = address_lookup(exchange->host, exchange->port, exchange->family, &addresses);
            answer->lookup_time = now() - attempt;
            if (answer->error)
                return -1;
        }

        int fd = connect_any(&addresses, answer);

        attempt += jitter(exchange->retry_pause * 7 / 10, exchange->retry_pause * 13 / 10);
        if (fd >= 0 || MAX(attempt, now()) >= exchange->retry_until)
            return fd;
        worker_allow(MAX(attempt - now(), 0) + CONNECT_TIMEOUT);
        sleep_until(attempt);
        attempt = now();
    }
}

/* Reads one frame by its length: some daemons leave the connection open. */
static bool frame_receive(int fd, const Request *request, Buffer *frame, Answer *answer) {
    uint8_t start[FOREIGN_MAX];
    ssize_t got = recv(fd, start, REPLY_PREFIX_SIZE, MSG_WAITALL);
    size_t size = got == REPLY_PREFIX_SIZE ? reply_size(request, start) : 0;

    if (got < 0) {
        expect_failure(answer, OUTCOME_UNREACHABLE, -errno, SEC);
        return false;
    }
    if (size > REPLY_SIZE_MAX) {
        expect_failure(answer, OUTCOME_UNCLEAR, -EMSGSIZE, SEC);
        return false;
    }
    if (size == 0) {
        bool http = got == REPLY_PREFIX_SIZE && memcmp(start, "HTTP/", 5) == 0;

        expect_failure(answer, OUTCOME_NOT_SLURM, 0, SEC);
        ssize_t more = recv(fd, start + got, sizeof(start) - got, http ? MSG_WAITALL : MSG_DONTWAIT);
        size = got + MAX(more, 0);
        *frame = (Buffer){arena_strndup((char *)start, size), size};
        return true;
    }

    *frame = (Buffer){memcpy(arena_alloc(size), start, got), size};
    if (size > (size_t)got && recv(fd, frame->data + got, size - got, MSG_WAITALL) != (ssize_t)size - got) {
        expect_failure(answer, OUTCOME_UNREACHABLE, ANSWER_BROKEN_OFF, SEC);
        return false;
    }
    return true;
}

static bool converse(int fd, const Request *request, Buffer frame, Answer *answer, ConfFiles *files) {
    expect_failure(answer, OUTCOME_SILENT, 0, step_patience());
    send(fd, frame.data, frame.size, MSG_NOSIGNAL); /* a failure shows in the reply */

    bool received = frame_receive(fd, request, &frame, answer);
    close(fd);
    if (received)
        reply_parse(request, frame.data, frame.size, &answer->reply, files);
    return answer->reply.outcome == OUTCOME_OK;
}

/* Any user can take a free port on this host, and must not get root's credential that way. */
static bool peer_is_trusted(int fd, const Address *peer, const char *owner) {
    const struct passwd *user;
    Address own = {0};
    Listeners listeners;
    bool trusted = false;

    getsockname(fd, &own.any, &(socklen_t){sizeof(own)});
    if (!owner || geteuid() != 0 ||
        (address_is_routable(&peer->any) && !streq(address_format(&own), address_format(peer))))
        return true;

    listeners_read(&listeners);
    LIST_FOREACH(listener, listeners) {
        if (address_port(&listener->address) != address_port(peer))
            continue;
        trusted = listener->uid == 0 || (user_lookup(owner, &user) == 0 && user->pw_uid == listener->uid);
        if (!trusted)
            break;
    }
    return trusted;
}

static void job_run(void *result, const void *argument) {
    const Job *job = argument;
    const Exchange *exchange = job->exchange;
    Product *product = result;
    Answer *answer = &product->answer;
    ConfFiles files = {0};

    worker_close_inherited();
    int fd = host_connect(exchange, answer);
    if (fd < 0)
        return;

    expect_failure(answer, OUTCOME_UNCLEAR, -EPERM, step_patience());
    if (!peer_is_trusted(fd, &answer->address, exchange->owner))
        return;

    /* Made as root, so that a firewall rule on the owner treats it as it treats slurmd's. */
    int second = exchange->only_if_in_control ? socket_make(&answer->address) : -1;
    privileges_drop();

    if (exchange->only_if_in_control) {
        const Request control = {.type = REQUEST_CONTROL, .release = exchange->request.release};

        if (!converse(fd, &control, job->control_frame, answer, &files) || !socket_connect(second, answer))
            return;
        fd = second;
    }
    if (converse(fd, &exchange->request, job->frame, answer, &files) &&
        exchange->request.type == REQUEST_CONFIG) {
        worker_allow(step_patience());
        config_read(exchange->config, "slurm.conf", &files, product->config);
    }
}

int exchange_start(const Exchange *exchange, Worker *worker, const char **why) {
    const Request control = {.type = REQUEST_CONTROL, .release = exchange->request.release};
    size_t size = sizeof(Product) + (exchange->request.type == REQUEST_CONFIG ? sizeof(SlurmConfig) : 0);
    Job job = {.exchange = exchange};
    int r = request_build(&exchange->request, exchange->auth, &job.frame, why);

    *worker = (Worker){.fd = -1};
    if (r == 0 && exchange->only_if_in_control)
        r = request_build(&control, exchange->auth, &job.control_frame, why);
    if (r == 0 && (r = worker_start(worker, job_run, &job, size, step_patience())) < 0)
        *why = strerror(-r);
    return r;
}

void exchange_finish(Worker *worker, Answer *answer, SlurmConfig *config) {
    Product *product = arena_alloc(worker->size);
    int status = worker_status(worker);
    bool fetch = worker->size > sizeof(Product);

    worker_stop(worker, product);
    *answer = product->answer;
    reply_sanitize(&answer->reply);

    bool fetched = fetch && answer->reply.outcome == OUTCOME_OK;
    if (status == -ETIMEDOUT)
        step_overran();
    if (status == -ECHILD || (status != 0 && fetched && !product->config->alias_lookup_hung)) {
        answer->reply.outcome = OUTCOME_UNCLEAR;
        answer->error = status;
    } else if (fetched && config) {
        *config = *product->config;
        config_sanitize(config);
    }
}

int exchange_run(const Exchange *exchange, Answer *answer, const char **why) {
    Worker worker;
    int r = exchange_start(exchange, &worker, why);

    if (r < 0)
        return r;
    worker_wait_any(&worker, 1);
    exchange_finish(&worker, answer, NULL);
    return 0;
}
