/*
 * Killing the real program in the middle of its work, again and again. A new kind of work is a
 * function and a row in kills_work.c.
 */
#pragma once

#include "tests/support/faults.h"

enum fate {
    FATE_UNDONE,       /* the store holds none of it */
    FATE_STORED,       /* it holds all of it, though the program never got to say so */
    FATE_ACKNOWLEDGED, /* it holds all of it, as the program said */
    FATE_COUNT,
};

struct attempt {
    struct sandbox *box;  /* serves many attempts at one kind of work */
    int number;           /* from 0 in each sandbox */
    int64_t ended_at;     /* on the wall clock, in milliseconds, once it is killed */
    const char *key;      /* of an app; lasts as long as the sandbox */
    const char *new_home; /* where to look if the store turns out to have moved */

    /* For kills.c. */
    long delay_us;
    bool torn;
};

struct work {
    const char *name;
    /* Starts the work, kills it, and checks what is left. */
    enum fate (*attempt)(struct attempt *attempt);
    long commit_us; /* a first guess at when it reaches the store */
};
/* Ends in {0}. */
extern const struct work works[];

/*
 * These wait for a seeded random moment, send SIGKILL, start the program again, and check that the
 * store is sound. The first says whether the program had succeeded by then.
 */
bool kill_program(struct attempt *attempt, struct program *program);
void kill_hud(struct attempt *attempt, struct hud *hud);
/* Fails if the work was acknowledged but not stored. */
enum fate kills_fate(bool stored, bool acknowledged);

struct toll {
    int kills, fates[FATE_COUNT];
    int early; /* kills that came before the commit began */
    int torn;  /* kills that left a commit half written in the WAL or the journal */
};

/* Lands at least `kills`, and goes on until some have been early and some have not. */
struct toll kills_run(const struct work *work, int kills);
