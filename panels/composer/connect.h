/* Connecting a provider: which, where, which key and which model, then a test call. */
#pragma once

#include "core/docs/doc.h"

/* On success the provider is saved, and the persona, unless NULL, uses it. */
void connect_start(struct doc *persona);
/* Points the persona's draft at a provider, dropping a model that was meant for another. */
void connect_use(struct doc *persona, const char *provider);
