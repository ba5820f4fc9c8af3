/*
 * A stage for any type of document: a list beside a form made from the type's schema.
 *
 *     struct catalogue toolbanks_tab = {CATALOGUE("toolbanks", "Toolbanks", &toolbank_type)};
 *
 * Its row among the HUD's tabs points at `stage.ops`. Its scope is "ai:" and its id.
 */
#pragma once

#include "panels/common/dial.h"

/* A row of the list. `doc` is NULL for one that is given, and both are NULL for none. */
struct entry {
    struct doc *doc;
    const cJSON *body;
};

/* All but `stage` is optional. Not const: the fields and the keys are worked out on first use. */
struct catalogue {
    struct dial_stage stage; /* its dial's hooks may be set too */
    const struct command *commands;
    const char *blank; /* JSON: what a new document needs beyond its name */
    /* In place of `blank`, for a type that must first ask something. Ends in stage_create_from. */
    void (*create)(void);
    const char *empty; /* what one is for and how to get it, while there are no rows */

    /* Bodies that come from elsewhere than the store, listed last. They can only be copied. */
    cJSON *(*given)(void);
    const char *given_by;                      /* such as "the environment" */
    const char *(*origin)(const cJSON *given); /* replaces `given_by` */
    unsigned long (*given_version)(void);      /* they are read again when it moves */
    /* What a copy of one starts as, with a name to suggest; NULL after a toast of why not. */
    cJSON *(*copy)(const cJSON *given);
    void (*edit_given)(const cJSON *given); /* takes Enter on one */
    /* What is shown of one. The row itself by default. */
    cJSON *(*detail)(const cJSON *given);

    /* Appends a word or two for the row; and sentences, each ending its line, above the form. */
    void (*status)(struct styled *out, struct entry entry);
    void (*summary)(struct styled *out, struct entry entry);
    void (*closed)(void); /* frees what those two keep */
};

#define CATALOGUE(id, heading, doctype)                                                            \
    .stage.dial.type = (doctype), .stage.ops = {.name = (id),                                      \
                                                .title = (heading),                                \
                                                .placement = PLACE_STAGE,                          \
                                                .scope = "ai:" id,                                 \
                                                .data = (doctype),                                 \
                                                .state_size = sizeof(struct catalogue_state),      \
                                                .open = catalogue_open,                            \
                                                .close = catalogue_close,                          \
                                                .height_for = catalogue_height,                    \
                                                .draw = catalogue_draw,                            \
                                                .editor = catalogue_editor,                        \
                                                .edited = catalogue_edited}

/* For a tab's own commands: the selected row, and a `why_not` for when there is none. */
struct entry catalogue_entry(struct panel *panel);
const char *catalogue_no_entry(struct panel *panel);
/* Two more: for running the row, as stage_untrusted; and for editing it, as stage_unconfirmed. */
const char *catalogue_untrusted(struct panel *panel);
const char *catalogue_unconfirmed(struct panel *panel);
/* Drafts a field as the operator, and takes the value. False after a toast of why not. */
bool catalogue_set(struct doc *doc, const char *field, cJSON *value);
/* Selects the first row of this name, if there is one in view. */
void catalogue_select(struct panel *panel, const char *name);

/* Appends "used by" and the documents that name this one, or else `nobody`. */
void catalogue_put_users(struct styled *out, const char *name, const char *nobody);

/* The rest serves the macro and this folder. */

struct catalogue_state {
    struct form form;
    struct list list;
    struct editor filter;
    bool filtering;
    cJSON *given;
    unsigned long given_at;
    const cJSON *chosen;     /* among those given; it counts while the stage has no document */
    VEC(struct entry) shown; /* a document's has no body: see entry_filled */
    unsigned long shown_for; /* the documents' version, plus the filter's */
    int longest;             /* of the names, filtered or not */
    cJSON *detail;           /* of `chosen`, once it has been drawn */
    struct timer reading;
    size_t read; /* how many documents' bodies have been read ahead */
};

static inline struct entry entry_filled(struct entry entry)
{
    return (struct entry){entry.doc, entry.doc ? draft_body(entry.doc) : entry.body};
}

static inline const struct catalogue *catalogue_of(const struct panel *panel)
{
    return (const struct catalogue *)panel->ops;
}

extern const struct command catalogue_commands[];
/* Brings `shown` up to date, and gives the selected row's place in it, or else the count. */
size_t catalogue_refresh(struct panel *panel);
void catalogue_open(struct panel *panel, const void *unused);
void catalogue_close(struct panel *panel);
int catalogue_height(struct panel *panel, int width);
void catalogue_draw(struct panel *panel, struct canvas canvas);
struct editor *catalogue_editor(struct panel *panel);
void catalogue_edited(struct panel *panel);
