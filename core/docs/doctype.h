/* The kinds of document. A new one is a schema in seeds/schemas and a row in doctype.c. */
#pragma once

#include "core/base/json.h"

/* Checks what a schema cannot. On failure it may point *where at the node at fault. */
typedef bool doc_check_fn(const cJSON *body, const cJSON **where, struct error *err);

struct doctype {
    const char *name;
    const char *ending; /* what the name takes in the plural */
    /* Fills in what can be derived, such as ids. The body is not yet checked. */
    void (*complete)(cJSON *body);
    doc_check_fn *check;
    /* Whether these x-approval fields can do nothing, and so need no approval. */
    bool (*harmless)(const cJSON *fields);
    /*
     * The x-ref kind that names it, where other things share that kind. Such a name follows a
     * rename, but only warns when it is unknown.
     */
    const char *known_as;
    /* It is named by what comes before the dot, as in "github.search". */
    bool prefixes;
    /* Types a tree from yaml_read, where its schema cannot say enough. */
    void (*type_yaml)(cJSON *tree);
    /* Runs before the schema, where that would refuse without a reason. */
    doc_check_fn *check_first;
};

/* Ended by an empty row. A type comes after those that it can name. */
extern const struct doctype doctypes[];
extern const struct doctype *const provider_type, *const service_type, *const functioncall_type;
extern const struct doctype *const map_type, *const toolbank_type, *const skill_type;
extern const struct doctype *const persona_type, *const project_type, *const app_type;
extern const struct doctype *const watch_type, *const automation_type;
/* The size of an array that is indexed by `type - doctypes`. */
enum { DOCTYPE_ROOM = 16 };

/* Accepts the plural too. */
const struct doctype *doctype_find(const char *name, struct error *err);
/* What its name takes in the plural: "s" or "es". */
const char *doctype_ending(const struct doctype *type);
/* The type that must hold every name of this x-ref kind, or NULL. */
const struct doctype *doctype_of_kind(const char *kind);
const cJSON *doctype_schema(const struct doctype *type) ALLOCATES;
/* The fields that are inert on import until approved, or NULL. The caller owns them. */
cJSON *doctype_to_approve(const struct doctype *type, const cJSON *body);

/* Adds a check from a layer above. */
void doctype_add_check(const struct doctype *type, doc_check_fn *check);

/* Puts a body in its standard form and checks all but its references. `where` may be NULL. */
bool doctype_accept(const struct doctype *type, cJSON *body, const cJSON **where,
                    struct error *err);
/* Types a tree from yaml_read by its `type`, and accepts it. Messages start with "LINE: ". */
const struct doctype *doctype_accept_yaml(cJSON *tree, struct error *err);
