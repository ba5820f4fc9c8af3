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

struct child {
    pid_t pid;
    char *program;
    int pipes[STREAMS][2]; /* by descriptor number; -1 once closed */
    struct buf input;
    size_t written, output_limit;
    int64_t limit_ms;
    struct timer timer;
    struct child_result result;
    struct error failure; /* empty until something goes wrong */
    child_fn *done;       /* NULL once cancelled */
    void *context;
    struct child *next;
};

static struct child *running;

/* Each has its own process group, which a hang-up of our terminal does not reach. */
static void kill_running(void)
{
    for (const struct child *child = running; child; child = child->next)
        kill(-child->pid, SIGKILL);
}

static void enlist(struct child *child)
{
    static bool registered;
    registered = registered || atexit(kill_running) == 0;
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
    struct buf *kept = stream == STDOUT_FILENO ? &child->result.out : &child->result.err;
    size_t room = child->output_limit - kept->length;
    buf_add(kept, chunk, MIN((size_t)got, room));
    child->result.cut |= (size_t)got > room;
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

static void reap(void *context)
{
    struct child *child = context;
    for (int stream = STDOUT_FILENO; stream < STREAMS; stream++)
        for (int reads = 0; reads < LAST_READS && read_stream(child, stream);)
            reads++;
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

    sigset_t all, none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF |
                                              POSIX_SPAWN_SETSIGMASK);
    pid_t pid;
    int failure = posix_spawnp(&pid, child->program, &actions, &attributes, request->argv,
                               request->environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (failure)
        return fail(err, "cannot run %s: %s", child->program, strerror(failure));
    child->pid = pid;
    return true;
}

static void watch(struct child *child, int fd, short events, watch_fn *ready)
{
    file_for_loop(fd);
    loop_watch(fd, events, ready, child);
}

struct child *child_start(const struct child_request *request, child_fn *done, void *context)
{
    struct child *child = xmalloc(sizeof *child);
    *child = (struct child){
        .program = xstrdup(request->argv[0]),
        .pipes = {{-1, -1}, {-1, -1}, {-1, -1}},
        .output_limit = request->output_limit,
        .limit_ms = request->limit_ms,
        .result.status = -1,
        .done = done,
        .context = context,
    };
    if (!spawn(child, request, &child->failure)) {
        timer_start(&child->timer, 0, finish, child);
        return child;
    }
    enlist(child);
    /* We keep the input's reading end too, so that a child that ignores it causes no SIGPIPE. */
    buf_put(&child->input, request->input ? request->input : "");
    watch(child, child->pipes[STDIN_FILENO][WRITE_END], POLLOUT, write_input);
    for (int stream = STDOUT_FILENO; stream < STREAMS; stream++) {
        close_end(&child->pipes[stream][WRITE_END]);
        watch(child, child->pipes[stream][READ_END], POLLIN, read_output);
    }
    if (child->limit_ms)
        timer_start(&child->timer, child->limit_ms, time_out, child);
    worker_run(await_exit, reap, child);
    return child;
}

void child_cancel(struct child *child)
{
    if (!child)
        return;
    child->done = NULL;
    if (child->pid)
        kill(-child->pid, SIGKILL);
}
