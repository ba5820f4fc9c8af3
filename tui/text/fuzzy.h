/* Fuzzy matching for filters and pickers. */
#pragma once

#include <stdint.h>

/*
 * Each word of the pattern must appear in the text, in any case, with its letters in order. Gives
 * -1 when one does not; otherwise higher is better, and an empty pattern gives 0. Bit n of *hits
 * (which may be NULL) is set when the character at byte n matched.
 */
int fuzzy_score(const char *pattern, const char *text, uint64_t *hits);
