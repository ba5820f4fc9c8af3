/* The environment of a program that a document describes: the basics, and what its `env` names. */
#pragma once

#include "core/base/json.h"

/* Refuses a credential that is written out, saying how to name a variable. `name` may be NULL. */
bool environment_check_value(const char *name, const char *value, struct error *err);
/* The same for each member of `env`, and their names. On failure *where is the member. */
bool environment_check(const cJSON *env, const cJSON **where, struct error *err);

/*
 * Marks as keys the variables named in the strings of a tree. One that holds a path, or has a
 * default, is only a setting, unless it or its field is named like a credential.
 */
void environment_name_keys(const cJSON *tree);

/* Strings ended by NULL, which owns them. */
typedef VEC(char *) string_list;
void string_list_free(string_list *list);
#define AUTO_STRINGS __attribute__((cleanup(string_list_free)))

/* Fills an empty list, and marks the keys. `env` may be NULL. Fails on an unset variable. */
bool environment_for(const cJSON *env, string_list *entries, struct error *err);
/*
 * Fills an empty list for a model's command: the basics and the usual settings of build tools, less
 * any that is or holds a key. `fixed` has NAME=VALUE entries that come in place of ours.
 */
bool environment_for_builds(const char *const *fixed, string_list *entries, struct error *err);
