/* Which words of an argv a shell or interpreter runs as code. Those are never templates. */
#pragma once

#include <stdbool.h>

/* Starts as all zeros. */
struct script_scan {
    const struct interpreter *interpreter;
    bool code_due, value_due, had_code, ended;
};

/* Takes each word in turn, from the program on. */
bool script_is_code(struct script_scan *scan, const char *word);
