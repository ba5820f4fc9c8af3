#include "tests/support/keeper.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/file.h"

/* Messages are single ints. Besides signal numbers and statuses there are these. */
enum { HANG_UP = -1, STOPPED = -2 };
enum { MOST_DESCRIPTORS = 1024, MOST_SIGNALS = 32, RECHECK_MS = 20 };

static void tell(int line, int message)
{
    send(line, &message, sizeof message, MSG_NOSIGNAL);
}

/* The test has threads, so from here to keeper_start only async-signal-safe calls are made. */

static volatile sig_atomic_t hung_up;

static void note_signal(int number)
{
    if (number == SIGHUP)
        hung_up = true;
}

static _Noreturn void become_program(const struct launch *launch)
{
    setpgid(0, 0);
    signal(SIGTTOU, SIG_IGN);
    if (launch->master >= 0)
        tcsetpgrp(STDIN_FILENO, getpid());
    for (int number = 1; number < MOST_SIGNALS; number++)
        signal(number, SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    if (chdir(launch->folder) == 0)
        execve(launch->arguments[0], launch->arguments, launch->environment);
    static const char message[] = "the test cannot start the program\n";
    file_write_fd(STDERR_FILENO, message, strlen(message));
    _exit(127);
}

static bool transcribe(int master, int transcript)
{
    char bytes[1 << 14];
    ssize_t got = read(master, bytes, sizeof bytes);
    return got > 0 && file_write_fd(transcript, bytes, (size_t)got);
}

/* Returns when the program has ended or the test has. It is not reaped, so its id stays its own. */
static void watch(pid_t program, int line, int *master, int transcript)
{
    for (;;) {
        siginfo_t change = {0};
        waitid(P_PID, (id_t)program, &change, WEXITED | WSTOPPED | WNOHANG | WNOWAIT);
        if (change.si_pid && change.si_code != CLD_STOPPED)
            return;
        if (change.si_pid) {
            waitid(P_PID, (id_t)program, &change, WSTOPPED | WNOHANG);
            while (transcribe(*master, transcript))
                continue;
            tell(line, STOPPED);
        }
        if (hung_up) {
            hung_up = false;
            kill(-program, SIGHUP);
            kill(-program, SIGCONT);
        }

        struct pollfd fds[] = {{.fd = line, .events = POLLIN}, {.fd = *master, .events = POLLIN}};
        poll(fds, COUNT(fds), RECHECK_MS);
        if (fds[1].revents)
            transcribe(*master, transcript);
        if (!fds[0].revents)
            continue;
        int message;
        if (read(line, &message, sizeof message) != sizeof message)
            return;
        if (message == HANG_UP) {
            close(*master);
            *master = -1;
        } else {
            kill(message == SIGCONT ? -program : program, message);
        }
    }
}

static _Noreturn void keep(const struct launch *launch, int line)
{
    setsid();
    for (int fd = 0; fd < 3; fd++)
        dup2(launch->streams[fd], fd);
    for (int fd = 3; fd < MOST_DESCRIPTORS; fd++)
        if (fd != line && fd != launch->master && fd != launch->transcript)
            close(fd);
    if (launch->master >= 0)
        ioctl(STDIN_FILENO, TIOCSCTTY, 0);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    const struct sigaction wake = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    sigaction(SIGCHLD, &wake, NULL);
    sigaction(SIGHUP, &wake, NULL);

    pid_t program = fork();
    if (program < 0)
        _exit(1);
    if (program == 0)
        become_program(launch);
    setpgid(program, program);
    if (launch->master < 0)
        close(STDIN_FILENO);

    int master = launch->master, status = 0;
    watch(program, line, &master, launch->transcript);
    kill(-program, SIGKILL);
    waitpid(program, &status, 0);
    while (transcribe(master, launch->transcript))
        continue;
    tell(line, WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status));
    _exit(0);
}

void keeper_start(struct keeper *keeper, const struct launch *launch)
{
    int ends[2];
    check_system(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0, "socketpair");
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    file_for_loop(ends[0]);
    *keeper = (struct keeper){.line = ends[0], .pid = fork()};
    if (keeper->pid == 0)
        keep(launch, ends[1]);
    close(ends[1]);
    check_system(keeper->pid > 0, "fork");
}

void keeper_update(struct keeper *keeper)
{
    while (!keeper->ended) {
        int message;
        ssize_t got = read(keeper->line, &message, sizeof message);
        if (got < 0 && errno == EAGAIN)
            return;
        if (got != sizeof message)
            check_fail("the program's keeper died");
        keeper->stopped = message == STOPPED;
        keeper->ended = message != STOPPED;
        keeper->status = message;
    }
}

void keeper_signal(struct keeper *keeper, int number)
{
    keeper_update(keeper);
    keeper->stopped &= number != SIGCONT;
    tell(keeper->line, number);
}

void keeper_hang_up(struct keeper *keeper)
{
    tell(keeper->line, HANG_UP);
}

void keeper_free(struct keeper *keeper)
{
    if (keeper->pid <= 0)
        return;
    close(keeper->line);
    waitpid(keeper->pid, NULL, 0);
}
