/* A rule as one line, the way people type it: "never push to main because CI deploys it". */
#pragma once

#include "core/base/json.h"

/* {kind, text, why?}, in the words that were typed. NULL when there is no text. */
cJSON *phrase_rule(const char *line);

/*
 * An array with a rule for each bullet, wrapped lines included. Other lines are kept as context;
 * in a text with no bullets, each line is a rule. A lead-in such as "Don't:" gives its kind to the
 * bullets under it.
 */
cJSON *phrase_list(const char *text) ALLOCATES;
bool phrase_is_bullet(const char *line);
