/* Programs that run in a sandbox. Their output goes to files, so nothing waits on the test. */
#include "tests/support/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <unistd.h>

#include "core/base/file.h"

static const char *file_of(const struct program *program, const char *ending)
{
    return sandbox_format(program->box, "%s.%s", program->files, ending);
}

static int create(const struct program *program, const char *ending)
{
    int fd = open(file_of(program, ending), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    check_system(fd >= 0, program->files);
    return fd;
}

static struct program *program_new(struct sandbox *box)
{
    struct program *program = xcalloc(1, sizeof *program);
    VEC_PUSH(box->programs, program);
    program->box = box;
    program->out = program->err = "";
    program->files = sandbox_format(box, "%s/%zu", box->root, box->programs.count);
    return program;
}

void program_free(struct program *program)
{
    keeper_free(&program->keeper);
    buf_free(&program->output);
    buf_free(&program->errors);
    free(program);
}

static void launch(struct program *program, const char *path, const char *const *arguments,
                   struct launch *how)
{
    struct sandbox *box = program->box;
    VEC(const char *) words = {0}, variables = {0};
    VEC_PUSH(words, path);
    program->command = strrchr(path, '/') + 1;
    for (; *arguments; arguments++) {
        VEC_PUSH(words, *arguments);
        program->command = sandbox_format(box, "%s %.200s", program->command, *arguments);
    }
    VEC_PUSH(words, NULL);

    JSON_EACH (entry, box->environment)
        VEC_PUSH(variables, sandbox_format(box, "%s=%s", entry->string, entry->valuestring));
    const char *log = file_of(program, "report");
    VEC_PUSH(variables, sandbox_format(box, "ASAN_OPTIONS=log_path=%s", log));
    const char *races = getenv("TSAN_OPTIONS");
    if (races)
        VEC_PUSH(variables, sandbox_format(box, "TSAN_OPTIONS=%s:log_path=%s", races, log));
    VEC_PUSH(variables, sandbox_format(box, "UBSAN_OPTIONS=print_stacktrace=1:log_path=%s", log));
    VEC_PUSH(variables, NULL);

    how->arguments = (char *const *)words.at;
    how->environment = (char *const *)variables.at;
    how->folder = box->home;
    keeper_start(&program->keeper, how);
    VEC_FREE(words);
    VEC_FREE(variables);
}

void program_feed(struct program *program, int fd, const char *bytes, size_t length)
{
    signal(SIGPIPE, SIG_IGN);
    for (int64_t since = 0; length;) {
        ssize_t put = write(fd, bytes, length);
        if (put > 0) {
            bytes += put;
            length -= (size_t)put;
            since = 0;
        } else if (errno != EAGAIN || program_poll(program)) {
            return;
        } else if (!check_patient(&since)) {
            check_fail("`%s` does not read its input", program->command);
        }
    }
}

struct program *program_start(struct sandbox *box, const char *input, const char *path,
                              const char *const *arguments)
{
    struct program *program = program_new(box);
    int ends[2] = {-1, -1};
    if (input)
        check_system(file_pipe(ends, NULL), "pipe");
    else
        ends[0] = open("/dev/null", O_RDONLY | O_CLOEXEC);
    struct launch how = {.streams = {ends[0], create(program, "out"), create(program, "err")},
                         .master = -1,
                         .transcript = -1};
    launch(program, path, arguments, &how);
    for (size_t i = 0; i < COUNT(how.streams); i++)
        close(how.streams[i]);
    if (input) {
        file_for_loop(ends[1]);
        program_feed(program, ends[1], input, strlen(input));
        close(ends[1]);
    }
    return program;
}

struct program *program_start_on(struct sandbox *box, int master, int slave, const char *path,
                                 const char *const *arguments)
{
    struct program *program = program_new(box);
    struct launch how = {
        .streams = {slave, slave, slave}, .master = master, .transcript = create(program, "out")};
    launch(program, path, arguments, &how);
    close(how.transcript);
    return program;
}

static const char *read_on(const struct program *program, const char *ending, struct buf *text)
{
    AUTO_FREE char *path = xformat("%s.%s", program->files, ending);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd >= 0) {
        lseek(fd, (off_t)text->length, SEEK_SET);
        file_read_fd(fd, SIZE_MAX, text, NULL);
        close(fd);
    }
    return buf_text(text);
}

static bool is_crash(int number)
{
    return number == SIGSEGV || number == SIGABRT || number == SIGBUS || number == SIGFPE ||
           number == SIGILL;
}

static void check_health(const struct program *program)
{
    if (is_crash(program->signalled))
        return;
    AUTO_BUF struct buf report = {0};
    glob_t found = {0};
    if (glob(file_of(program, "report.*"), 0, NULL, &found) == 0)
        file_read(found.gl_pathv[0], SIZE_MAX, &report, NULL);
    globfree(&found);
    /* The leak checker is a process of its own, which complains if its subject is killed. */
    bool orphaned = program->signalled == SIGKILL && !strstr(buf_text(&report), "ERROR: ") &&
                    !strstr(buf_text(&report), "runtime error");
    if (report.length && !orphaned)
        check_fail("a sanitizer caught `%s`:\n%s", program->command, report.data);
    if (is_crash(program->status - 128)) {
        const struct buf *said = program->errors.length ? &program->errors : &program->output;
        check_fail("`%s` crashed (%s). Its last words:\n%s", program->command,
                   strsignal(program->status - 128),
                   buf_text(said) + said->length - MIN(said->length, 1000));
    }
}

bool program_poll(struct program *program)
{
    /* The state comes first, so that the output of a program that has ended is whole. */
    keeper_update(&program->keeper);
    program->out = read_on(program, "out", &program->output);
    program->err = read_on(program, "err", &program->errors);
    if (program->keeper.ended && !program->ended) {
        program->ended = true;
        program->status = program->keeper.status;
        check_health(program);
    }
    return program->ended;
}

void program_signal(struct program *program, int number)
{
    if (!is_crash(program->signalled))
        program->signalled = number;
    keeper_signal(&program->keeper, number);
}

static _Noreturn void disappoint(const struct program *program, const char *expected)
{
    const char *state = program->ended
                            ? sandbox_format(program->box, "ended with status %d", program->status)
                            : "is still running";
    check_fail("expected %s, but `%s` %s\n--- stderr\n%s\n--- stdout\n%s", expected,
               program->command, state, program->err, program->out);
}

struct program *program_wait(struct program *program)
{
    for (int64_t since = 0; !program_poll(program);)
        if (!check_patient(&since))
            disappoint(program, "it to end");
    return program;
}

const char *program_expect_end(struct program *program, int status, const char *complaint)
{
    if (program_wait(program)->status != status)
        disappoint(program, sandbox_format(program->box, "status %d", status));
    if (!strstr(program->err, complaint))
        disappoint(program, sandbox_format(program->box, "\"%s\" on stderr", complaint));
    return program->out;
}

void program_expect_output(struct program *program, const char *part)
{
    for (int64_t since = 0;;) {
        bool ended = program_poll(program);
        if (strstr(program->out, part) || strstr(program->err, part))
            return;
        if (ended || !check_patient(&since))
            disappoint(program, sandbox_format(program->box, "\"%s\"", part));
    }
}
