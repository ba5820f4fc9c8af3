/* Tool policies as sets. A policy is {mode, tools}, and NULL passes everything. */
#pragma once

#include "core/docs/doc.h"

/* What passes both. NULL if that is everything. */
cJSON *restriction_both(const cJSON *a, const cJSON *b);
/* A persona's or map's policy, with its blocks and its saved maps' folded in. */
cJSON *restriction_of(const cJSON *body);
/* An empty list of tools, in mode "allow" or "deny". */
cJSON *restriction_new(bool allows) ALLOCATES;
bool restriction_allows_only(const cJSON *policy);
bool restriction_passes(const cJSON *policy, const char *tool);
/* Whether they pass the same tools. */
bool restriction_same(const cJSON *a, const cJSON *b);
/* Replaces the owned `*policy` with what passes `by` too. */
void restriction_narrow(cJSON **policy, const cJSON *by);
/* Whether a persona or map (a body) passes any tool that the `old` one did not. */
bool restriction_widens(const cJSON *old, const cJSON *body);
