/*
 * The documents as this process sees them. A `struct doc` lives as long as the process, so it
 * may be kept; its bodies may not, since any change replaces them.
 */
#pragma once

#include "core/base/id.h"
#include "core/docs/doctype.h"
#include "core/loop/loop.h"

struct doc {
    const struct doctype *type;
    char id[ID_SIZE];
    char *name;            /* what references use: as saved, or as drafted before a first save */
    long revision;         /* 0 while it is not in the store */
    bool approved;         /* false while its x-approval fields are inert */
    unsigned long version; /* grows with every change to it, saved or drafted */
    cJSON *saved;          /* use doc_saved */
    struct draft *draft;   /* see draft_state.h */
};

/* Which state of the documents a turn or a command reads. */
struct view {
    bool drafts;
    /* A rule to leave out. */
    const struct doc *off_map;
    const char *off_rule;
    struct doc *project; /* that a coding run works in, or NULL */
    struct doc *app;     /* that a turn is for, or NULL */
};
#define VIEW_SAVED ((struct view){.drafts = false})
#define VIEW_DRAFTS ((struct view){.drafts = true})

struct docs {
    struct doc *const *at;
    size_t count;
};

/* Those that are saved or drafted, by name. Valid until the next change. */
struct docs docs_of(const struct doctype *type);
/* The message suggests a near name. */
struct doc *doc_find(const struct doctype *type, const char *name, struct error *err);
/* With `create`, an unknown id gives a new document that is neither saved nor drafted. */
struct doc *doc_by_id(const struct doctype *type, const char *id, bool create);
/* False once it is deleted, or its draft is discarded before a first save. */
bool doc_exists(const struct doc *doc);
/* Quoted if need be, so that an imported name is safe to paste into a shell. */
char *doc_shell_word(const char *name) ALLOCATES;
/* The shell command that approves it. */
char *doc_approval_command(const struct doc *doc) ALLOCATES;

/* NULL while it is not in the store. */
const cJSON *doc_saved(struct doc *doc);
/* [{revision, time, author}], latest first. */
cJSON *doc_history(const struct doc *doc) ALLOCATES;
/* The caller owns it. NULL for a revision that never was. */
cJSON *doc_revision(const char *id, long revision);
/* The saved document that gave up `name` at `since`, on loop_wall's clock, or later; or NULL. */
struct doc *doc_once_called(const struct doctype *type, const char *name, int64_t since);
/* What the view says the document reads: its words, model and sampling. May be NULL. */
const cJSON *doc_wording(struct doc *doc, struct view view);
/* What the view lets it do: the same, less what an agent drafted and nobody confirmed. */
const cJSON *doc_authority(struct doc *doc, struct view view);

/* The key, in the table `state`, of a number that changes with the table `documents`. */
#define DOCS_STAMP "documents"
/* Reads what has been saved since, by anyone. Drafts follow. */
void docs_refresh(void);
/* The same after a restore, when a revision's number no longer says what it holds. */
void docs_reload(void);
/* Grows with every change to any document. */
unsigned long docs_version(void);
/* The same for those of one type. */
unsigned long docs_version_of(const struct doctype *type);
/* The same, but for the later keys of a draft_type, which replace only the field typed into. */
unsigned long docs_shape(void);
/* From now on `changed` runs on every such change, and must not change documents itself. */
void docs_observe(loop_fn *changed, void *context);
/* For draft.c: counts a change, and tracks a document that appeared, went or was renamed. */
void doc_touch(struct doc *doc, bool typed);
