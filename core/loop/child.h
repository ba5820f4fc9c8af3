/* Running another program without blocking the loop. No shell is involved. */
#pragma once

#include <stdint.h>

#include "core/base/buf.h"
#include "core/base/error.h"

struct child_request {
    char *const *argv;        /* ended by NULL; argv[0] is looked up in our own PATH */
    char *const *environment; /* all of it, ended by NULL */
    const char *input;        /* NULL for none */
    size_t output_limit;      /* for each stream; more is read and dropped */
    int64_t limit_ms;         /* after which its process group is killed; 0 for none */
    const char *folder;       /* where it starts; NULL for where we are */
    /* It has no terminal, not even /dev/tty, and what it leaves running is killed when it exits. */
    bool alone;
    /* Its input brings nothing, and ends only when this process does, even by SIGKILL. */
    bool tethered;
    /* Optional. Gets its standard output as it comes, in place of `out`. It must not cancel. */
    void (*heard)(void *context, const char *bytes, size_t length);
};

struct child_result {
    struct buf out, err; /* raw bytes */
    bool started;        /* false if it could not be run at all */
    bool late;           /* it was killed at its time limit */
    int status;          /* -1 when it did not exit by itself */
};

/*
 * Comes from the loop, never from inside child_start; the child is already gone. `failure` is NULL
 * when the program exited with status 0.
 */
typedef void child_fn(void *context, const struct child_result *result,
                      const struct error *failure);

struct child;

/*
 * Runs it in a process group of its own, which is killed if we exit first. The request is needed
 * only during this call.
 */
struct child *child_start(const struct child_request *request, child_fn *done,
                          void *context) ALLOCATES;
/* Kills the process group, and makes no callback. Accepts NULL. */
void child_cancel(struct child *child);
/* Kills the process group. The callback still comes. */
void child_kill(struct child *child);

/*
 * The same for a server. The caller owns `*to` and `*from`, its input and output, which never
 * block. Only the latest `output_limit` bytes of its errors are kept, and what it leaves running
 * is killed when it exits. NULL if it cannot be started.
 */
struct child *child_serve(const struct child_request *request, int *to, int *from, child_fn *done,
                          void *context, struct error *err);
/* Its standard error so far. */
const struct buf *child_errors(struct child *child);
/*
 * For a server whose input has been closed: gives it time to exit, then SIGTERM, and then SIGKILL.
 * Makes no callback. Accepts NULL.
 */
void child_dismiss(struct child *child);

/* Before exit: waits, briefly, for those that were dismissed, and kills all that are left. */
void children_end(void);
/* The one function that children_end runs last, since no child's callback comes after it. */
void children_at_end(void (*tidy)(void));
