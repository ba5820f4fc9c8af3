/*
 * The one way in which a tool changes saved documents without a page: it proposes whole bodies,
 * the hold shows them, and they are written. No draft is read, changed or published.
 */
#pragma once

#include "capabilities/call.h"

struct proposed {
    const struct doctype *type;
    struct doc *doc; /* the saved one that it replaces, or NULL */
    cJSON *body;
    cJSON *baseline;  /* see widening.h */
    cJSON *overrides; /* optional, for a new one: the body from a lower layer that it hides */
    bool new_key;     /* see keys.h */
};

struct proposal {
    VEC(struct proposed) changes;
    /* Optional, as in struct hold. */
    struct buf summary, detail;
    bool in_person;
};

void proposal_free(struct proposal *proposal);
#define AUTO_PROPOSAL __attribute__((cleanup(proposal_free)))

/* A mutator: adds the bodies that the arguments ask for, given what is saved now. */
typedef bool propose_fn(struct proposal *proposal, const cJSON *arguments, struct error *err);

/* A saved document, never one that is only drafted. The message suggests a near name. */
struct doc *proposal_find(const struct doctype *type, const char *name, struct error *err);
/*
 * Takes a body, which creates or replaces by name. It is checked as the editor's save would check
 * it, and against what no tool may do. One that changes nothing is left out.
 */
bool proposal_add(struct proposal *proposal, const struct doctype *type, cJSON *body,
                  struct error *err);
/* As diff_documents, but brief: without the type, or the defaults of one that comes or goes. */
void proposal_diff(struct buf *out, const struct doctype *type, const cJSON *before,
                   const cJSON *after);
/* In one transaction: proposes afresh, and saves it if `revision` is still as it was shown. */
bool proposal_save(struct proposal *proposal, propose_fn *propose, const cJSON *arguments,
                   const char *author, long revision, struct error *err);

/* The two halves of an executor. */
bool proposal_weigh(struct call *call, propose_fn *propose, struct error *err);
bool proposal_run(struct call *call, propose_fn *propose, struct error *err);

/* Gives `result` "warnings", if anything keeps a saved document from working, such as no key. */
void proposal_warn(struct doc *doc, cJSON *result);
