/* Providers' base addresses, as people type them. */
#pragma once

#include "core/base/error.h"

/* Whether paths can be added to it, and it can be shown. The message never quotes it. */
bool address_check(const char *base_url, struct error *err);
/* Without white space, trailing slashes or the pasted path of a chat, such as /responses. */
char *address_tidy(const char *typed) ALLOCATES;
/* The tidy address, with `path` added unless it already ends that way. */
char *address_under(const char *typed, const char *path) ALLOCATES;
/* The tidy address, without a last /v1. */
char *address_unversioned(const char *typed) ALLOCATES;
/* The tidy address, with /v1 added unless it ends in a version, such as /v1beta. */
char *address_versioned(const char *typed) ALLOCATES;
/* The origin and path that a value of OLLAMA_HOST means. NULL and blank mean Ollama's default. */
char *address_of_ollama(const char *host) ALLOCATES;
