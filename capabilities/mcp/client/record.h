/*
 * What the store remembers of a service's server, so that a later process need not start it.
 * `print` stands for the service's connection: what was learnt under another does not count.
 */
#pragma once

#include "capabilities/mcp/client/session.h"
#include "core/docs/doc.h"

struct record {
    const struct doc *doc;
    char print[ID_SIZE];
};

struct record record_of(const struct doc *doc, const cJSON *body);

/* Its tools as [{name}], which the caller owns. NULL if they are not known. */
cJSON *record_names(const struct record *record);
/* Gives each of those its description and parameters. */
void record_describe(const struct record *record, cJSON *tools);
enum era record_era(const struct record *record);
/* Logs how they differ from the last list, and says whether they do. */
bool record_listed(const struct record *record, const cJSON *tools, enum era era);

/* Whether a tool has been redefined since the operator last agreed to a call of it. */
bool record_doubts(const struct record *record, const char *tool);
void record_trust(const struct record *record, const char *tool);

void record_death(const struct record *record, const char *why);
/* If so, `why` says how it last died and what to do. */
bool record_is_parked(const struct record *record, struct error *why);
void record_forgive(const struct record *record);
/* How often it has been forgiven, by any process. */
long record_pardons(const struct record *record);

/* [{time, what}], oldest first. */
cJSON *record_log(const struct doc *doc) ALLOCATES;
