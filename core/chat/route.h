/* Which provider and model a persona's turns go to. Nothing here makes a request. */
#pragma once

#include "core/docs/doc.h"
#include "core/providers/endpoint.h"

enum route_state {
    ROUTE_READY,
    ROUTE_UNKNOWN, /* `auto`, with nothing set up: a local server may yet be found */
    ROUTE_NO_KEY,
    ROUTE_INERT, /* imported and not approved */
    ROUTE_MISSING,
};

struct route {
    enum route_state state;
    struct endpoint *endpoint; /* when ready; its model is the persona's, if that names one */
    struct error problem;      /* otherwise: what is wrong, and what to do */
};

struct route route_of_persona(struct doc *persona, struct view view);
/* `name` is a provider's, "auto" or "echo". */
struct route route_of_provider(const char *name);
void route_free(struct route *route);
#define AUTO_ROUTE __attribute__((cleanup(route_free)))

/* The persona's fields that tune sampling, ended by NULL. */
extern const char *const route_sampling_fields[];

/* The provider's name as the header shows it, with "/model" once that is known. */
char *route_label(const struct endpoint *endpoint) ALLOCATES;

/* Remembers, for this process, a server's models; with `local`, also that `auto` may use it. */
void route_learn(const struct endpoint *endpoint, const cJSON *models, bool local);
/* Whether to ask for the list, for its facts: it is stale, and this process has not yet tried. */
bool route_wants_list(const struct endpoint *endpoint);
/*
 * Gives an endpoint without a model the first in the store's list, if that is fresh: a day old, or
 * a minute for a server on this machine, whose owner swaps models often.
 */
bool route_recall_model(struct endpoint *endpoint);
/* Grows whenever something is learnt about a server or a model. */
unsigned long route_version(void);
/* Why a sampling field is not sent to the endpoint's model, or NULL when it is. */
const char *route_ignores(const struct endpoint *endpoint, const char *field);

/* Tells secrets.h about every variable that a provider names. */
void route_name_keys(void);
/* That, and then secrets_clean_environment: for a program of the user's, such as $EDITOR. */
char **route_environment_without_keys(void) ALLOCATES;
