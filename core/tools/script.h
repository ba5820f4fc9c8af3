/* Which words of an argv are run, as code or as a program. No argument may fill those. */
#pragma once

#include "core/base/json.h"

/* Starts as all zeros. */
struct script_scan {
    const struct interpreter *interpreter;
    bool code_due, value_due, had_code, ended;
};

/* Takes each word in turn, from the program on. */
bool script_is_code(struct script_scan *scan, const char *word);

/*
 * Of an argv of strings, the position of the word that says what finally runs: the first, or what
 * follows a launcher such as env or sudo. The count if there is none.
 */
size_t script_program_at(const cJSON *argv);
