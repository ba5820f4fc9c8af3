/*
 * Runs a program the way a shell would, under a small process of its own. That keeper leads the
 * session, so suspending and hanging up work; it drains the terminal, so the program never blocks
 * on output; and it kills the program's process group when the test ends, however it ends.
 */
#pragma once

#include <sys/types.h>

#include "tests/support/check.h"

struct launch {
    char *const *arguments, *const *environment; /* the first argument is the program's path */
    const char *folder;
    int streams[3];
    /* When the streams are a terminal: its master, and the file that gets its output. Else -1. */
    int master, transcript;
};

struct keeper {
    pid_t pid;
    int line; /* a socket: signal numbers go down it, and changes of state come up */
    bool stopped, ended;
    int status; /* once ended: the exit status, or 128 plus the signal */
};

void keeper_start(struct keeper *keeper, const struct launch *launch);
/* Brings `stopped`, `ended` and `status` up to date. Once ended, the transcript is complete. */
void keeper_update(struct keeper *keeper);
void keeper_signal(struct keeper *keeper, int number);
/* Closes the keeper's copy of the master. */
void keeper_hang_up(struct keeper *keeper);
/* Kills whatever still runs, and waits for the keeper. */
void keeper_free(struct keeper *keeper);
