/*
 * Anthropic and Gemini as their documentation describes them: replies in their dialects, and
 * judges that fail the test for any request that the service would refuse.
 */
#pragma once

#include "tests/core/providers/talk.h"

struct service {
    const char *kind, *model;
    /* Reply `number`, signed "sig-NUMBER": a thought, then "Done." or two calls to time_now. */
    char *(*reply)(int number, bool calls);
    /* Judges the last of `bodies`, whose Nth got reply N. Gives the signatures that it sends. */
    int (*judge)(const cJSON *bodies);
};

extern const struct service strict_anthropic, strict_gemini;
