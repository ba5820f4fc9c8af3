/* Providers' base addresses, as people type them. */
#pragma once

#include "core/base/error.h"

/* Whether paths can be added to it, and it can be shown. The message never quotes it. */
bool address_check(const char *base_url, struct error *err);
/* Without white space, trailing slashes or a pasted /chat/completions. */
char *address_tidy(const char *typed) ALLOCATES;
/* The tidy address, with `path` added unless it already ends that way. */
char *address_under(const char *typed, const char *path) ALLOCATES;
/* The origin and path that a value of OLLAMA_HOST means. NULL and blank mean Ollama's default. */
char *address_of_ollama(const char *host) ALLOCATES;
