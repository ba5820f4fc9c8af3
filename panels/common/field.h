/* An editor tied to one field of a draft: each key changes the draft, and the reverse. */
#pragma once

#include "core/docs/draft.h"
#include "tui/widgets/editor.h"

/* All zeros is closed. */
struct field {
    struct doc *doc;
    char *path;
    struct editor editor;
    struct error problem; /* while the text does not fit; the draft then has `original` */
    cJSON *original;
    bool thorough;         /* each key checks the whole document, which suits only a small one */
    unsigned long version; /* of the document, when the two last agreed */
};

/* Appends a value as it is typed: text as it is, words as in a shell, anything nested as YAML. */
void field_spell(struct buf *out, const cJSON *schema, const cJSON *value);

/* A nested value is always edited as EDITOR_DOCUMENT. */
void field_open(struct field *field, struct doc *doc, const char *path, enum editor_mode mode);
void field_close(struct field *field);

/* The editor, or NULL when it is closed. It closes by itself if its field is removed. */
struct editor *field_editor(struct field *field);
/* After the editor's text changed. */
void field_edited(struct field *field);
/* Takes in changes made elsewhere. Call it before drawing. Returns whether there were any. */
bool field_follow(struct field *field);
