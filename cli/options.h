/* Every command's options. A new one is a member of `struct arguments` and a row in options.c. */
#pragma once

#include "cli/command.h"

/* Reads options wherever they stand, and leaves the other words in `words`. */
bool options_read(int argc, char **argv, struct arguments *arguments, struct error *err);
/* Refuses one that was given and is not among `allowed`, names between spaces. */
bool options_check(const struct arguments *arguments, const char *allowed, struct error *err);
