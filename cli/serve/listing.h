/* Documents as an app is shown them: never with a key's value. The caller owns each result. */
#pragma once

#include "core/docs/doc.h"

/* The saved body, with "[key]" for each known key and each credential that is written out. */
cJSON *listing_body(struct doc *doc) ALLOCATES;
/* Puts back what listing_body hid, in each field that has come back as it was shown. */
void listing_restore(struct doc *doc, cJSON *body);
/* Its revision, and a mark that one deleted and made again does not share. With the quotes. */
char *listing_etag(const struct doc *doc) ALLOCATES;
/* {type, name, description, revision, etag, inert}, and if so `inert_fields` and `approve`. A
 * project's also says where it is, and what it may do. */
cJSON *listing_summary(struct doc *doc) ALLOCATES;

/* Arrays. */
cJSON *listing_providers(void) ALLOCATES;
cJSON *listing_skills(void) ALLOCATES;
