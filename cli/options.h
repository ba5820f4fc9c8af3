/* Every command's options. A new one is a member of `struct arguments` and a row in options.c. */
#pragma once

#include "cli/verbs.h"

/* An option as help, the man page and completion present it. */
struct option_use {
    const char *name;
    const char *value; /* NULL for a flag; or a placeholder, which complete.c knows how to fill */
    const char *summary;
    char letter;
};

/* Reads options wherever they stand, and leaves the other words in `words`. */
bool options_read(int argc, char **argv, struct arguments *arguments, struct error *err);
/* Refuses one that was given and that the command does not take. */
bool options_check(const struct arguments *arguments, const struct verb *verb, struct error *err);

/* The command's options in turn, and then NULL. `*place` starts at 0. */
const struct option_use *options_next(const struct verb *verb, size_t *place);
