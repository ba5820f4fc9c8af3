/* A rule as one line, the way people type it: "never push to main because CI deploys it". */
#pragma once

#include "core/base/json.h"

/* {kind, text, why?}, in the words that were typed. NULL when there is no text. */
cJSON *phrase_rule(const char *line);

/*
 * An array with a rule for each bullet, wrapped lines included. Other lines are kept as context;
 * in a text with no bullets, each line is a rule. A lead-in such as "Don't:" gives its kind to the
 * bullets under it. It stops once there are more than a map has room for.
 */
cJSON *phrase_list(const char *text) ALLOCATES;
bool phrase_is_bullet(const char *line);

/* What follows a line's bullet or number, and its check box if it has one. NULL without one. */
const char *phrase_after_bullet(const char *line);
/* The kind that a line such as "Don't:" or "## Things to avoid" gives the bullets under it. */
const char *phrase_kind_announced(const char *line);
bool phrase_ends_in_colon(const char *line);
/* The first "because" or "why:" outside backticks and quotes; *reason is what follows it. */
const char *phrase_find_because(const char *text, const char **reason);
