/* What documents name: the strings that their schemas mark with x-ref. */
#pragma once

#include "core/docs/doc.h"

struct ref {
    const char *kind;  /* a document type, or something else such as "tool" */
    const char *field; /* the top-level field that it is in */
    cJSON *node;       /* the string */
    size_t lead;       /* the length of its prefix, under x-ref-after */
};

static inline const char *ref_name(const struct ref *ref)
{
    return ref->node->valuestring + ref->lead;
}
void ref_set(const struct ref *ref, const char *name);
/* The type that must have a document of that name. NULL where an unknown name only warns. */
const struct doctype *ref_needs(const struct ref *ref);

struct refs {
    struct ref *at;
    size_t count, room;
};

struct refs refs_in(const struct doctype *type, const cJSON *body);
void refs_free(struct refs *refs);
#define AUTO_REFS __attribute__((cleanup(refs_free)))

bool refs_names(const struct doctype *type, const cJSON *body, const char *kind, const char *name);
void refs_rename(const struct doctype *type, cJSON *body, const char *kind, const char *from,
                 const char *to);

/* Refuses a name of a document that does not exist, unless `before` had it too. */
bool refs_check_new(const struct doctype *type, const cJSON *body, const cJSON *before,
                    struct error *err);

/* For refs_resolve_with: the tools that are no service's, whatever comes before their dot. */
#define REFS_OWN_TOOL "own tool"
/* The names such as "text.*", by which an app is granted a system of built-in tools. */
#define REFS_SYSTEM "system"
/* The names of tools that some app's permissions hold. */
#define REFS_GRANTED "granted tool"

/* Lets a layer above say which names of a kind that is not a document exist. */
void refs_resolve_with(const char *kind, bool (*exists)(const char *name));
/* Whether such a name exists. */
bool refs_known(const char *kind, const char *name);
/* Appends to an array a sentence for each such name that does not. */
void refs_warn_of_names(const struct doctype *type, const cJSON *body, cJSON *warnings);

/* Lets a layer above give other warnings about a body. */
typedef void doubt_fn(const struct doctype *type, const cJSON *body, cJSON *warnings);
void refs_doubt_with(doubt_fn *doubt);
/* Both sorts: all that the user should hear about a body that was accepted. */
void refs_warn(const struct doctype *type, const cJSON *body, cJSON *warnings);

/* Documents that name something, in the view. A NULL `name` matches any. Free it with VEC_FREE. */
struct users {
    struct doc **at;
    size_t count, room;
};
struct users refs_users(const char *kind, const char *name, struct view view);
