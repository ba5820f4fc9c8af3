/* The table of commands, which feeds dispatch, help, the man page and the completions. */
#pragma once

#include "cli/command.h"

struct verb {
    const char *name, *usage, *summary;
    const char *options; /* their names, between spaces */
    size_t least, most;  /* words */
    command_fn *run;
    bool storeless; /* runs without opening the store */
    bool online;    /* is about to make requests */
};

/* The first row, with an empty name, opens the HUD. Ends in {0}. */
extern const struct verb verbs[];
