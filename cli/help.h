/* The tables of commands and options, written out for `--help` and for the man page. */
#pragma once

#include "cli/verbs.h"

/* "levi list TYPE [OPTION]..." */
char *help_usage(const struct verb *verb) ALLOCATES;
/* One command and its options; for the first row, every command. */
enum status help_print(const struct verb *verb);
/* The body of the man page's COMMANDS section. */
enum status help_print_roff(void);
