/*
 * Dials: floats that edit part of the selected document, built from its schema. A dial is a
 * `struct dial` and a panel table made with FORM_DIAL or CHECKLIST_DIAL.
 */
#pragma once

#include "panels/common/choices.h"
#include "panels/common/field.h"
#include "panels/common/stage.h"
#include "tui/widgets/list.h"

/* A form whose fields depend on the document. Both are kept for good. */
struct shape {
    const cJSON *schema;
    const char *const *fields; /* paths, ended by NULL */
};

struct dial {
    const struct doctype *const *type;
    bool of_rule;              /* its fields are those of the selected rule */
    const char *const *fields; /* ended by NULL; a checklist has one */
    /* Optional. Takes Enter on a field in place of the usual, and returns whether it did. */
    bool (*choose)(struct doc *doc, const char *field);
    /* Optional. Appends a remark on the field under the cursor. */
    void (*remark)(struct styled *out, struct doc *doc, const char *field);
    /* Optional. Appends what stands in for a field that is empty. */
    void (*fallback)(struct buf *out, struct doc *doc, const char *field);
    /* Optional. Replaces `fields`, and the type's schema. */
    struct shape (*shape)(struct doc *doc);
    /* For a checklist whose field has no x-ref: the kind of name, as in choices.h. */
    const char *kind;
    const char *placeholder; /* for a long text */
};

#define FIELDS(...)                                                                                \
    .fields = (const char *const[])                                                                \
    {                                                                                              \
        __VA_ARGS__, NULL                                                                          \
    }

/* A stage that holds a form. Its state starts with a `struct form`. */
struct dial_stage {
    struct panel_ops ops;
    struct dial dial;
};

static inline const struct dial *dial_of(const struct panel *panel)
{
    return panel->ops->placement == PLACE_STAGE ? &((const struct dial_stage *)panel->ops)->dial
                                                : panel->ops->data;
}

/* NULL when nothing is selected. */
struct doc *dial_document(const struct panel *panel);
char *dial_path(const struct panel *panel, const char *field) ALLOCATES;
/* Titles the frame with the panel and what it is editing. */
void dial_label(struct panel *panel);

/* A form: one row for each field. Its `open` argument may name a field to start typing in. */
struct form {
    struct list list;
    struct field field;
    bool idle; /* on a stage, while the keys go to something beside it */
};
extern const struct command form_commands[];
void form_open(struct panel *panel, const void *field);
void form_close(struct panel *panel);
size_t form_field_count(const struct panel *panel);
int form_height(struct panel *panel, int width);
void form_draw(struct panel *panel, struct canvas canvas);
/* The rows alone, with the remark while it is not idle. Lines are asked of `frame`, `top` rows
 * down. */
void form_draw_fields(struct panel *panel, struct canvas canvas, struct frame *frame, int top);
struct editor *form_editor(struct panel *panel);
void form_edited(struct panel *panel);

#define FORM_DIAL(id, heading, dial)                                                               \
    {                                                                                              \
        .name = (id), .title = (heading), .data = (dial), .placement = PLACE_RIGHT, .width = 46,   \
        .state_size = sizeof(struct form), .commands = form_commands, .open = form_open,           \
        .reopen = form_open, .close = form_close, .height_for = form_height, .draw = form_draw,    \
        .editor = form_editor, .edited = form_edited, .key = stage_take_key                        \
    }

/* A checklist: everything that a list of names could name, or a tool policy. */
struct checklist {
    struct list list;
    struct editor filter;
    bool filtering, only_listed;
    struct choices choices;
    VEC(struct choice) shown;
    /* What those two were made for. */
    struct doc *doc;
    char *path;
    unsigned long stamp;
    bool stale; /* `shown` is for another filter */
};
extern const struct command checklist_commands[];
void checklist_open(struct panel *panel, const void *filter);
void checklist_close(struct panel *panel);
int checklist_height(struct panel *panel, int width);
void checklist_draw(struct panel *panel, struct canvas canvas);
struct editor *checklist_editor(struct panel *panel);
void checklist_edited(struct panel *panel);
bool checklist_key(struct panel *panel, int key);
/* Whether a field with this schema is a list of names or a tool policy. */
bool checklist_suits(const cJSON *schema);
/* Opens one for a field of the selected document. `field` is borrowed. */
void checklist_open_for(const struct doctype *const *type, const char *field);

#define CHECKLIST_DIAL(id, heading, dial)                                                          \
    {                                                                                              \
        .name = (id), .title = (heading), .data = (dial), .placement = PLACE_RIGHT, .width = 46,   \
        .widens = true, .state_size = sizeof(struct checklist), .commands = checklist_commands,    \
        .open = checklist_open, .reopen = checklist_open, .close = checklist_close,                \
        .height_for = checklist_height, .draw = checklist_draw, .editor = checklist_editor,        \
        .edited = checklist_edited, .key = checklist_key                                           \
    }

/* A long text, edited across the stage. */
struct text_dial {
    struct field field;
    unsigned long marked_version;
};
void text_dial_close(struct panel *panel);
void text_dial_draw(struct panel *panel, struct canvas canvas);
struct editor *text_dial_editor(struct panel *panel);
void text_dial_edited(struct panel *panel);
/* Opens one for a field of the selected document. */
void text_dial_open_for(const struct doctype *const *type, const char *path, const char *title);

#define TEXT_DIAL(id, heading, dial)                                                               \
    {                                                                                              \
        .name = (id), .title = (heading), .data = (dial), .placement = PLACE_COVER,                \
        .state_size = sizeof(struct text_dial), .close = text_dial_close, .draw = text_dial_draw,  \
        .editor = text_dial_editor, .edited = text_dial_edited                                     \
    }
