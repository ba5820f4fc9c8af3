/* Changing what is saved. Each of these is one durable transaction, after which peers are told. */
#pragma once

#include "core/docs/draft.h"

struct save {
    const char *author; /* for the history: "operator", or the agent's name */
    /* Refuses unless the saved revision is still `revision`. */
    bool pinned;
    long revision;
    /* Lets `winner` settle conflicts with someone else's save, which are otherwise refused. */
    bool settle;
    enum side winner;
    cJSON *conflicts; /* an array that receives their paths; may be NULL */
    /* What save_preview gave, if it was asked, and docs_version then. It saves asking again. */
    const cJSON *previewed;
    unsigned long previewed_at;
};

/* The body that saving would write, which may be a sketch (see patch.h); or NULL if refused. */
cJSON *save_preview(struct doc *doc, const struct save *how, struct error *err);
/* Saves the draft as one new revision. A new name is followed by every reference. */
bool save_draft(struct doc *doc, const struct save *how, struct error *err);
/* Deletes a document and its draft. Refuses, naming them, while others would be left without it. */
bool save_deletion(struct doc *doc, struct error *err);
/* Only that check. */
bool save_check_unused(const struct doc *doc, struct error *err);
/* Brings an imported document's inert fields to life, if it is still at `revision`. */
bool save_approval(struct doc *doc, long revision, struct error *err);

/* The fields that wait for approval, or NULL. The caller owns them. */
cJSON *save_inert_fields(struct doc *doc);

/* For those who write several documents at once: begin, any number of save_body, end. */
void save_begin(void);
/* Refuses a body that names a document which is not saved. */
bool save_check_references(const struct doctype *owner, const cJSON *body, struct error *err);
/* Writes an accepted body as the next revision of `id`, and returns that revision. */
long save_body(const struct doctype *type, const char *id, const cJSON *body, const char *author,
               bool approved);
void save_mark_approved(const struct doc *doc);
/* Commits if `ok`. */
bool save_end(bool ok, struct error *err);
