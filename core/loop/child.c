#define _GNU_SOURCE /* NOLINT: spawning in another folder and session */
#include "core/loop/child.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/loop/worker.h"

enum { READ_END, WRITE_END, STREAMS = 3 };
/* Reads that empty the largest pipe. A descendant that keeps writing cannot hold the loop. */
enum { CHUNK = 1 << 16, LAST_READS = 16 };
enum { GRACE_MS = 500, NAP_MS = 1 };

struct child {
    pid_t pid;
    char *program;
    int pipes[STREAMS][2]; /* by descriptor number; -1 once closed */
    struct buf input;
    size_t written, output_limit;
    int64_t limit_ms;
    bool serves, alone;
    void (*heard)(void *context, const char *bytes, size_t length);
    int next_signal; /* once dismissed: what it gets when the timer is due */
    struct timer timer;
    struct child_result result;
    struct error failure; /* empty until something goes wrong */
    child_fn *done;       /* NULL once cancelled */
    void *context;
    struct child *next;
};

static struct child *running;
static void (*at_end)(void);

/* Each has its own process group, which a hang-up of our terminal does not reach. */
static void kill_running(void)
{
    for (const struct child *child = running; child; child = child->next)
        kill(-child->pid, SIGKILL);
}

static void die_with_children(int number)
{
    kill_running(); /* NOLINT(bugprone-signal-handler): it calls only kill */
    signal(number, SIG_DFL);
    raise(number);
}

/* A command that handles one of these signals itself ends by way of children_end. */
static void guard_against_orphans(void)
{
    static const int fatal[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    atexit(kill_running);
    for (size_t i = 0; i < COUNT(fatal); i++) {
        struct sigaction now;
        if (sigaction(fatal[i], NULL, &now) == 0 && now.sa_handler == SIG_DFL)
            signal(fatal[i], die_with_children);
    }
}

static void enlist(struct child *child)
{
    static bool guarded;
    if (!guarded)
        guard_against_orphans();
    guarded = true;
    child->next = running;
    running = child;
}

static void delist(const struct child *child)
{
    struct child **link = &running;
    while (*link != child)
        link = &(*link)->next;
    *link = child->next;
}

static void close_end(int *fd)
{
    if (*fd < 0)
        return;
    loop_unwatch(*fd);
    close(*fd);
    *fd = -1;
}

static void finish(void *context)
{
    AUTO_FREE struct child *child = context;
    timer_stop(&child->timer);
    for (int stream = 0; stream < STREAMS; stream++) {
        close_end(&child->pipes[stream][READ_END]);
        close_end(&child->pipes[stream][WRITE_END]);
    }
    if (child->done)
        child->done(child->context, &child->result, *child->failure.text ? &child->failure : NULL);
    buf_free(&child->input);
    buf_free(&child->result.out);
    buf_free(&child->result.err);
    free(child->program);
}

static void write_input(void *context, int fd, short events)
{
    struct child *child = context;
    ssize_t put =
        write(fd, buf_text(&child->input) + child->written, child->input.length - child->written);
    child->written += (size_t)MAX(put, 0);
    if (child->written == child->input.length)
        close_end(&child->pipes[STDIN_FILENO][WRITE_END]);
}

static bool read_stream(struct child *child, int stream)
{
    int *fd = &child->pipes[stream][READ_END];
    char chunk[CHUNK];
    ssize_t got = *fd < 0 ? 0 : read(*fd, chunk, sizeof chunk);
    if (got == 0)
        close_end(fd);
    if (got <= 0)
        return false;
    if (stream == STDOUT_FILENO && child->heard) {
        child->heard(child->context, chunk, (size_t)got);
        return true;
    }
    struct buf *kept = stream == STDOUT_FILENO ? &child->result.out : &child->result.err;
    if (child->serves) {
        buf_add(kept, chunk, (size_t)got);
        buf_splice(kept, 0, kept->length - MIN(kept->length, child->output_limit), "", 0);
        return true;
    }
    size_t room = child->output_limit - kept->length;
    buf_add(kept, chunk, MIN((size_t)got, room));
    return true;
}

static void read_output(void *context, int fd, short events)
{
    struct child *child = context;
    read_stream(child, fd == child->pipes[STDOUT_FILENO][READ_END] ? STDOUT_FILENO : STDERR_FILENO);
}

/* Leaves it unreaped, so that its id cannot be reused while the loop might still signal it. */
static void await_exit(void *context)
{
    const struct child *child = context;
    siginfo_t info;
    while (waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOWAIT) != 0 && errno == EINTR) {
    }
}

static void read_what_is_left(struct child *child)
{
    for (int stream = STDOUT_FILENO; stream < STREAMS; stream++)
        for (int reads = 0; reads < LAST_READS && read_stream(child, stream);)
            reads++;
}

static void reap(void *context)
{
    struct child *child = context;
    read_what_is_left(child);
    if (child->serves || child->alone)
        kill(-child->pid, SIGKILL);
    delist(child);
    int status;
    if (waitpid(child->pid, &status, 0) < 0) {
        error_set(&child->failure, "cannot wait for %s: %s", child->program, strerror(errno));
    } else if (WIFEXITED(status)) {
        child->result.status = WEXITSTATUS(status);
        if (child->result.status)
            error_set(&child->failure, "%s exited with status %d", child->program,
                      child->result.status);
    } else if (!*child->failure.text) {
        error_set(&child->failure, "%s was ended by signal %d", child->program, WTERMSIG(status));
    }
    finish(child);
}

static void time_out(void *context)
{
    struct child *child = context;
    error_set(&child->failure, "%s did not finish within %g seconds", child->program,
              (double)child->limit_ms / 1000);
    child->result.late = true;
    kill(-child->pid, SIGKILL);
}

static bool spawn(struct child *child, const struct child_request *request, struct error *err)
{
    for (int stream = 0; stream < STREAMS; stream++)
        if (!file_pipe(child->pipes[stream], err))
            return false;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream = 0; stream < STREAMS; stream++)
        posix_spawn_file_actions_adddup2(
            &actions, child->pipes[stream][stream == STDIN_FILENO ? READ_END : WRITE_END], stream);
    if (request->folder)
        posix_spawn_file_actions_addchdir_np(&actions, request->folder);

    sigset_t all, none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &none);
    int group = request->alone ? POSIX_SPAWN_SETSID : POSIX_SPAWN_SETPGROUP;
    posix_spawnattr_setflags(&attributes,
                             (short)(group | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK));
    pid_t pid;
    int failure = posix_spawnp(&pid, child->program, &actions, &attributes, request->argv,
                               request->environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (failure)
        return fail(err, "cannot run %s: %s%s", child->program, strerror(failure),
                    *child->program == '~' ? "; no shell expands the ~, so give the whole path"
                                           : "");
    child->pid = pid;
    child->result.started = true;
    return true;
}

static void watch(struct child *child, int fd, short events, watch_fn *ready)
{
    file_for_loop(fd);
    loop_watch(fd, events, ready, child);
}

static struct child *prepare(const struct child_request *request, child_fn *done, void *context)
{
    struct child *child = xmalloc(sizeof *child);
    *child = (struct child){
        .program = xstrdup(request->argv[0]),
        .pipes = {{-1, -1}, {-1, -1}, {-1, -1}},
        .output_limit = request->output_limit,
        .limit_ms = request->limit_ms,
        .alone = request->alone,
        .heard = request->heard,
        .result.status = -1,
        .done = done,
        .context = context,
    };
    return child;
}

static void attend(struct child *child)
{
    enlist(child);
    for (int stream = STDOUT_FILENO; stream < STREAMS; stream++) {
        close_end(&child->pipes[stream][WRITE_END]);
        if (child->pipes[stream][READ_END] >= 0)
            watch(child, child->pipes[stream][READ_END], POLLIN, read_output);
    }
    if (child->limit_ms)
        timer_start(&child->timer, child->limit_ms, time_out, child);
    worker_run(await_exit, reap, child);
}

struct child *child_start(const struct child_request *request, child_fn *done, void *context)
{
    struct child *child = prepare(request, done, context);
    if (!spawn(child, request, &child->failure)) {
        timer_start(&child->timer, 0, finish, child);
        return child;
    }
    /* We keep the input's reading end too, so that a child that ignores it causes no SIGPIPE. */
    buf_put(&child->input, request->input ? request->input : "");
    if (!request->tethered)
        watch(child, child->pipes[STDIN_FILENO][WRITE_END], POLLOUT, write_input);
    attend(child);
    return child;
}

void child_kill(struct child *child)
{
    if (child->pid)
        kill(-child->pid, SIGKILL);
}

void child_cancel(struct child *child)
{
    if (!child)
        return;
    child->done = NULL;
    child->heard = NULL;
    child_kill(child);
}

static int hand_over(int *end)
{
    int fd = *end;
    *end = -1;
    file_for_loop(fd);
    return fd;
}

struct child *child_serve(const struct child_request *request, int *to, int *from, child_fn *done,
                          void *context, struct error *err)
{
    struct child *child = prepare(request, done, context);
    if (!spawn(child, request, err)) {
        child->done = NULL;
        finish(child);
        return NULL;
    }
    child->serves = true;
    *to = hand_over(&child->pipes[STDIN_FILENO][WRITE_END]);
    *from = hand_over(&child->pipes[STDOUT_FILENO][READ_END]);
    attend(child);
    return child;
}

const struct buf *child_errors(struct child *child)
{
    read_what_is_left(child);
    return &child->result.err;
}

static void insist(void *context)
{
    struct child *child = context;
    kill(-child->pid, child->next_signal);
    child->next_signal = child->next_signal == SIGTERM ? SIGKILL : 0;
    if (child->next_signal)
        timer_start(&child->timer, GRACE_MS, insist, child);
}

void child_dismiss(struct child *child)
{
    if (!child)
        return;
    child->done = NULL;
    child->next_signal = SIGTERM;
    timer_start(&child->timer, GRACE_MS, insist, child);
}

static bool has_exited(const struct child *child)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOWAIT | WNOHANG) != 0 || info.si_pid;
}

void children_end(void)
{
    for (bool waiting = true; waiting;) {
        waiting = false;
        for (struct child *child = running; child; child = child->next) {
            if (!child->next_signal || has_exited(child))
                continue;
            waiting = true;
            read_what_is_left(child);
            if (loop_now() >= child->timer.due)
                insist(child);
        }
        if (waiting)
            poll(NULL, 0, NAP_MS);
    }
    kill_running();
    if (at_end)
        at_end();
}

void children_at_end(void (*tidy)(void))
{
    at_end = tidy;
}
