/* The table of commands, which feeds dispatch, help, the man page and the completions. */
#pragma once

#include "cli/command.h"

struct verb {
    const char *name;
    /*
     * The words that it takes. Completion fills TYPE, NAME, TOOL, COMMAND, FILE, PATH, DIR and any
     * type's name in capitals, and offers words in lower case as they are. "..." repeats one.
     */
    const char *words;
    const char *summary;
    const char *options; /* their names, between spaces */
    size_t least, most;  /* words */
    command_fn *run;
    const char *heading; /* of the group that starts at this row */
    const char *example; /* what follows "levi NAME" */
    bool storeless;      /* runs without opening the store */
    bool online;         /* is about to make requests */
};

/* The first row, with an empty name, opens the HUD. Ends in {0}. */
extern const struct verb verbs[];

/* NULL, with the likeliest name in `err`, when there is no such command. */
const struct verb *verbs_find(const char *name, struct error *err);
