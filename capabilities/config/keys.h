/* No tool sets a key command, or sends a key that is already in use to a new address. */
#pragma once

#include "core/providers/endpoint.h"

/* Where a provider (a body) sends its requests. Its own `key_env` is not marked as a secret. */
struct endpoint *keys_destination(const cJSON *provider) ALLOCATES;

/* Fails, naming the user, if a document or a convention already gives the variable a use. */
bool keys_check_unused(const char *variable, struct error *err);
/* Passes only if the variable has no use yet, or its key already goes to `address`. */
bool keys_check_address(const char *variable, const char *address, struct error *err);
/*
 * Both rules, for a provider that replaces `saved`, which may be NULL. *first_use says whether a
 * variable which is set, and so may hold any secret, would leave the machine for the first time.
 */
bool keys_check_provider(const cJSON *saved, const cJSON *body, bool *first_use, struct error *err);
