/* Finding the texts of a record inside other texts, and putting PURGED in their place. */
#pragma once

#include "core/base/json.h"

/* How hard to look. ASCII letters match in either case. */
enum closeness {
    /* Whole texts of 12 bytes or more. Anything less could be there by chance. */
    REDACT_ANYWHERE,
    /* Where the record is known to have been: also shorter ones, as whole words, and passages. */
    REDACT_CLOSE,
};

struct redactor;

/* For an array of strings. */
struct redactor *redactor_new(const cJSON *texts) ALLOCATES;
void redactor_free(struct redactor *redactor);
/* Whether any of them is too short for REDACT_ANYWHERE. */
bool redactor_has_short(const struct redactor *redactor);

/*
 * Both say whether they changed it. A text that is JSON, at any depth of nesting, is redacted by
 * its values, and is still JSON afterwards.
 */
bool redact_text(const struct redactor *redactor, struct buf *text, enum closeness closeness);
bool redact_json(const struct redactor *redactor, cJSON *json, enum closeness closeness);
