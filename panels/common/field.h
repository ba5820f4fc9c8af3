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
    const cJSON *schema;   /* of the whole document */
    cJSON *base;           /* for a thorough one: the whole document, before the typing */
    unsigned long version; /* of the document, when the two last agreed */
};

/* Appends a value as it is typed: text as it is, words as in a shell, anything nested as YAML. */
void field_spell(struct buf *out, const cJSON *schema, const cJSON *value);

/* Reads one value, in YAML or JSON, typed as `schema` expects. Blank text gives NULL. */
bool field_read_yaml(const char *text, const cJSON *schema, cJSON **value, struct error *err);

/* A nested value is always edited as EDITOR_DOCUMENT. */
void field_open(struct field *field, struct doc *doc, const char *path, enum editor_mode mode);
/*
 * The same, but each key checks and completes the whole document, which suits only a small one.
 * `schema` may say more of this document than its type's does.
 */
void field_open_thorough(struct field *field, struct doc *doc, const cJSON *schema,
                         const char *path);
void field_close(struct field *field);

/* The editor, or NULL when it is closed. It closes by itself if its field is removed. */
struct editor *field_editor(struct field *field);
/* After the editor's text changed. */
void field_edited(struct field *field);
