/* A rule as one line, the way people type it: "never push to main because CI deploys it". */
#pragma once

#include "core/base/json.h"

/* {kind, text, why?}, in the words that were typed. NULL when there is no text. */
cJSON *phrase_rule(const char *line);
