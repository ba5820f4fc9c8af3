/*
 * A scratch world in which to run the real `levi`: its own HOME and LEVI_HOME, a clean
 * environment, and providers that point at its own mock. Programs start in HOME.
 *
 *     AUTO_BOX struct sandbox *box = sandbox_open();
 *     mock_say(box->mock, "Hello.");
 *     expect_same(levi_ok(box, "ask", "Hi"), "Hello.\n");
 *
 * Everything that these functions return belongs to the sandbox, and lasts until it closes.
 */
#pragma once

#include "tests/support/keeper.h"
#include "tests/support/mock.h"

struct program {
    bool ended;
    int status;            /* once ended: the exit status, or 128 plus the signal */
    const char *out, *err; /* all that it has written, until the next poll or wait */

    /* The rest is for the support files. */
    struct sandbox *box;
    struct keeper keeper;
    const char *command, *files;
    struct buf output, errors;
    int signalled; /* the last signal that the test sent */
};

struct sandbox {
    struct mock *mock;
    const char *home, *levi_home;
    const char *levi; /* the binary of this build */

    /* The rest is for the support files. */
    char root[32];
    cJSON *environment;
    VEC(char *) strings;
    VEC(struct program *) programs;
    struct sandbox *next;
};

struct sandbox *sandbox_open(void) ALLOCATES;
/* Kills what still runs and removes the files. Also happens when a test fails. */
void sandbox_close(struct sandbox **slot);
#define AUTO_BOX __attribute__((cleanup(sandbox_close)))

/* NULL unsets. OLLAMA_HOST cannot be unset, or `levi` would call the developer's own servers. */
void sandbox_set(struct sandbox *box, const char *variable, const char *value);
/* Leaves `auto` with no provider to find. */
void sandbox_no_provider(struct sandbox *box);
const char *sandbox_format(struct sandbox *box, const char *format, ...) PRINTF(2, 3);

/* Names are relative to HOME. Writing makes the folders on the way, and returns the full path. */
const char *sandbox_write(struct sandbox *box, const char *name, const char *text);
const char *sandbox_write_bytes(struct sandbox *box, const char *name, const char *bytes,
                                size_t length);
/* An executable shell script, such as an $EDITOR. */
const char *sandbox_script(struct sandbox *box, const char *name, const char *commands);
/* NULL when there is no such file. */
const char *sandbox_read(struct sandbox *box, const char *name);

/* Runs one statement on $LEVI_HOME/levi.db. Columns are joined by "|", and rows by "\n". */
const char *sandbox_query(struct sandbox *box, const char *sql);
/* Waits until the statement gives exactly `rows`. */
void sandbox_expect_rows(struct sandbox *box, const char *sql, const char *rows);
#define sandbox_query(...) HERE(sandbox_query(__VA_ARGS__))
#define expect_rows(...) HERE(sandbox_expect_rows(__VA_ARGS__))

/* Running to the end. A crash or a sanitizer's report fails the test. */
#define levi(box, ...) levi_piped(box, NULL, __VA_ARGS__)
#define levi_piped(box, input, ...) HERE(program_wait(levi_start(box, input, __VA_ARGS__)))
/* Must succeed; gives the standard output. */
#define levi_ok(box, ...) expect_ok(levi(box, __VA_ARGS__))
/* A command line for /bin/sh, with `levi` on the PATH. */
#define sandbox_shell(box, line)                                                                   \
    HERE(program_wait(program_start(box, NULL, "/bin/sh", WORDS("-c", line))))

/* Running beside the test. `input` goes down a pipe; with NULL there is none. */
#define levi_start(box, input, ...) HERE(program_start(box, input, (box)->levi, WORDS(__VA_ARGS__)))
struct program *program_start(struct sandbox *box, const char *input, const char *path,
                              const char *const *arguments);
struct program *program_wait(struct program *program);
void program_signal(struct program *program, int number);
/* Brings the program's fields up to date, and says whether it has ended. */
bool program_poll(struct program *program);

/* Waits for the end and expects status 0. Gives the standard output. */
#define expect_ok(program) HERE(program_expect_end(program, 0, ""))
/* expect_failure(program, 1, "part of the standard error") */
#define expect_failure(...) HERE(program_expect_end(__VA_ARGS__))
const char *program_expect_end(struct program *program, int status, const char *complaint);
/* Waits until the standard output or the standard error contains `part`. */
#define expect_output(...) HERE(program_expect_output(__VA_ARGS__))
void program_expect_output(struct program *program, const char *part);

/* For the support files. */
void program_free(struct program *program);
/* Writes to the program's non-blocking input, unless it stops listening. */
void program_feed(struct program *program, int fd, const char *bytes, size_t length);
/* As program_start, on a terminal whose output becomes `out`. */
struct program *program_start_on(struct sandbox *box, int master, int slave, const char *path,
                                 const char *const *arguments);
