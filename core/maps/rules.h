/*
 * Edits to a map's rules, for keys and tools alike. Each changes a sketch of the body, so
 * several make one undoable step:
 *
 *     struct rules_edit edit = rules_begin(map, BY_AGENT, true);
 *     return rules_end(&edit, rules_remove(&edit, id, err), err);
 */
#pragma once

#include "core/docs/draft.h"

struct rules_edit {
    struct doc *map;
    enum author by;
    bool heeds_locks; /* every tool does, whoever calls it */
    cJSON *body;
};

struct rules_edit rules_begin(struct doc *map, enum author by, bool heeds_locks);
/* If `ok`, checks the sketch and makes it the draft. Frees it either way. */
bool rules_end(struct rules_edit *edit, bool ok, struct error *err);

/* Appends copies of an array of rules, and returns an array of their ids. */
cJSON *rules_append(struct rules_edit *edit, const cJSON *rules) ALLOCATES;
/* Puts a copy after each of these rules, and returns the id of the last copy. */
char *rules_duplicate(struct rules_edit *edit, const cJSON *ids) ALLOCATES;
/* Appends these rules of another map, with the links among them. */
void rules_copy(struct rules_edit *edit, const cJSON *source, const cJSON *ids);
/* Takes `value`; NULL clears the field. */
bool rules_set(struct rules_edit *edit, const char *id, const char *field, cJSON *value,
               struct error *err);
/* Removes its links too. */
bool rules_remove(struct rules_edit *edit, const char *id, struct error *err);
bool rules_move(struct rules_edit *edit, const char *id, size_t position, struct error *err);
/* Changes the kind of a link that is already there. A cycle is refused by rules_end. */
bool rules_link(struct rules_edit *edit, const char *from, const char *to, const char *kind,
                struct error *err);
/* Whichever way the link runs. */
bool rules_unlink(struct rules_edit *edit, const char *from, const char *to, struct error *err);

/* The operator's edits to an array of rules' ids, each in one pass. These heed no locks. */
void rules_set_all(struct rules_edit *edit, const cJSON *ids, const char *field,
                   const cJSON *value);
void rules_remove_all(struct rules_edit *edit, const cJSON *ids);
void rules_link_all(struct rules_edit *edit, const cJSON *from, const char *to, const char *kind);
/* By one place. False if none could move. */
bool rules_shift(struct rules_edit *edit, const cJSON *ids, bool later);

/* A rule's place in the list, from 0; the count when there is no such rule. */
size_t rules_position(const cJSON *map, const char *id);
