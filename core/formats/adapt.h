/* Fitting a document that came from another program's file to this store. */
#pragma once

#include "core/formats/format.h"

/* The nearest name that a document may have. */
char *adapt_name(const char *given) ALLOCATES;
/* Makes its name a valid one, and drops a model that the user does not have, with a note. */
void adapt_new(cJSON *body, cJSON *notes);
/*
 * For one that replaces `twin`: keeps what the format cannot express, and unless it is `trusted`,
 * keeps every restriction.
 */
void adapt_replacement(cJSON *body, struct doc *twin, const struct format *format, bool trusted,
                       cJSON *notes);
