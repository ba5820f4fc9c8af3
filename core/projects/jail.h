/* Confining a command to a project, with bubblewrap. */
#pragma once

#include "core/loop/loop.h"
#include "core/projects/confine.h"
#include "core/tools/environment.h"

/* Where a confined command finds its project's scratch folder. */
#define JAIL_SCRATCH "/scratch"

/*
 * Whether commands in `folder`, which may be NULL, would be confined, and if not, why. It starts
 * nothing, so until a probe has ended it takes an installed bubblewrap to work.
 */
bool jail_works(const char *folder, struct error *why);
/* Tries bubblewrap, unless it has worked before. `done` comes from the loop, and always comes. */
void jail_probe(const char *folder, loop_fn *done, void *context);

struct jail {
    /* Set by its owner, and freed by jail_free. */
    struct confine root;
    char *scratch;          /* made if it is missing */
    string_list toolchains; /* more folders to show, read-only */
    bool network, shows_secrets;

    /* Set by jail_build. */
    string_list argv;    /* bubblewrap and its options, for a command to be added to */
    string_list secrets; /* the files that it cannot read, relative to the project */
    VEC(int) above;      /* the locked folders that the project lies in */
    bool holds_git;      /* the project's `.git` may be our empty stand-in */
};

/*
 * Takes the project's turn, until jail_free; false while another command has it, or that of a
 * project inside or around it. A running command could otherwise swap a folder for a link while
 * the next one's mounts are made.
 */
bool jail_take_turn(struct jail *jail);
/* Needs the turn. Walks the whole project, so it belongs on a worker. */
bool jail_build(struct jail *jail, struct error *err);
/* Only once the command is dead. Accepts one that was never built. */
void jail_free(struct jail *jail);
