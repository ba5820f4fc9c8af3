/* The keys of apps. Only a key's hash is stored. */
#pragma once

#include "core/docs/doc.h"

/* A new key, which can never be shown again. */
char *app_key_make(struct doc *app, struct error *err) ALLOCATES;
/* Its app and, in *id, its row. NULL for one that is unknown or revoked, or whose app is inert. */
struct doc *app_key_check(const char *key, int64_t *id);
/* Whether a key that passed would still pass. */
bool app_key_stands(int64_t id);
