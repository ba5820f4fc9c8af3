/* A provider as a request needs it: a kind, an address and the name of a key. */
#pragma once

#include "core/base/json.h"

struct dialect;

/* One row for each value of a provider document's `kind`. */
struct provider_kind {
    const char *name;
    const struct dialect *dialect;
    const char *base_url;      /* the default; NULL when the document must give one */
    const char *key_env;       /* used only at the default address; NULL when no key is needed */
    const char *other_key_env; /* serves when `key_env` is not set */
    char *(*settle)(const char *typed); /* the base of a typed address; NULL only tidies it */
};

struct endpoint {
    char *name;
    const struct provider_kind *kind;
    char *base_url;
    char *key_env;      /* NULL for none */
    cJSON *key_command; /* an argument vector that prints the key; NULL for none */
    char *model;        /* NULL until the server's list supplies one */
};

/* What the provider schema cannot say, such as a compatible server needing an address. */
bool endpoint_check(const cJSON *provider, struct error *err);
/* From a provider document that passed its checks. */
struct endpoint *endpoint_from_document(const cJSON *provider) ALLOCATES;
/* The first provider that the conventional variables describe, or NULL. Makes no request. */
struct endpoint *endpoint_from_environment(void);
/* The address that a conventional variable's key belongs to, perhaps "". NULL for other names. */
char *endpoint_home_of(const char *key_env);
/* For secrets.c: marks every variable that a kind or a convention reads a key from. */
void endpoint_name_usual_keys(void);
struct endpoint *endpoint_copy(const struct endpoint *endpoint) ALLOCATES;
void endpoint_free(struct endpoint *endpoint);

/* False, naming the variable, when the key it needs is not set. Makes no request. */
bool endpoint_has_key(const struct endpoint *endpoint, struct error *err);
/*
 * Why the sampling field ("temperature", "top_p" or "max_tokens") is not sent to this model, or
 * NULL when it is. `model` may be NULL.
 */
const char *endpoint_ignores(const struct endpoint *endpoint, const char *model, const char *field);
/* Whether its host is `domain` or a name under it, for the habits of one service. */
bool endpoint_within(const struct endpoint *endpoint, const char *domain);

/* A place on this machine where a model server listens unless it is told otherwise. */
struct local_server {
    const char *name, *kind;
    const char *base_url; /* NULL for the kind's own */
    const char *owner;    /* what its model list must say, on a port that other programs use too */
};

/* The places to look, in order, and NULL past the last. Only the first when OLLAMA_HOST is set. */
const struct local_server *endpoint_local_server(size_t position);
struct endpoint *endpoint_from_local(const struct local_server *server) ALLOCATES;
