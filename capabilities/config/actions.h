/* Tools that take an `action`, and whose consequence depends on it. */
#pragma once

#include "capabilities/config/proposal.h"

/* With `propose` it holds and saves, and without it is routine. */
struct action {
    const char *name;
    const char *needs[4]; /* the arguments that it cannot do without */
    propose_fn *propose;
    /* After a save it must not fail. */
    bool (*run)(struct call *call, struct error *err);
};

/* `actions` has a row for every value that the tool's schema allows, and ends in an empty one. */
bool actions_weigh(const struct action *actions, struct call *call, struct error *err);
bool actions_run(const struct action *actions, struct call *call, struct error *err);

/* The argument `since` in milliseconds. *since is left alone without one. */
bool action_since(const cJSON *arguments, int64_t *since, struct error *err);

/* The start of a body for `register`, or NULL if the name is taken. */
cJSON *action_new_body(const struct doctype *type, const cJSON *arguments, struct error *err);
/* For both `retire` and `restore`. */
bool action_retire(const struct doctype *type, struct proposal *proposal, const cJSON *arguments,
                   struct error *err);
/*
 * For `changes`: the revisions of every document of a type, with what `log`, if given, adds for
 * each as [{time, what}].
 */
bool action_changes(const struct doctype *type, cJSON *(*log)(const struct doc *doc),
                    struct call *call, struct error *err);
