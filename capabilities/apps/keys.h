/*
 * The keys of apps. Only a key's hash is stored, and a hint: its first few characters. Other
 * processes are poked when one is made or revoked.
 */
#pragma once

#include "core/docs/doc.h"

enum { APP_KEY_LIMIT = 100 };

/* A new key for a saved app, which can never be shown again. */
char *app_key_make(struct doc *app, struct error *err) ALLOCATES;
/* Its app and, in *id, its row. NULL for one that is unknown or revoked, or whose app is inert. */
struct doc *app_key_check(const char *key, int64_t *id);
/* Whether a key that passed would still pass. */
bool app_key_stands(int64_t id);

/* [{hint, made}], oldest first. */
cJSON *app_keys(const struct doc *app) ALLOCATES;
/* `which` is a hint or a whole key, or NULL for all. Returns how many went; 0 is a failure. */
long app_key_revoke(const struct doc *app, const char *which, struct error *err);
