/* A form for a tool's arguments, made from their schema. Every row takes keys as it is reached. */
#pragma once

#include "tui/widgets/editor.h"
#include "tui/widgets/list.h"

struct argument {
    const char *name; /* NULL for the row of those that the schema does not name */
    const cJSON *schema;
    bool required, is_text;
    cJSON *choices; /* for an enum or a boolean; the editor then holds the chosen one, as JSON */
    struct editor editor;
    struct buf hint;
};

/* All zeros has no rows. */
struct arguments_form {
    cJSON *schema;
    VEC(struct argument) rows;
    struct list list;
};

/* Takes the schema. `texts` is as from arguments_texts, or NULL. */
void arguments_open(struct arguments_form *form, cJSON *schema, const cJSON *texts);
void arguments_close(struct arguments_form *form);
/* What has been typed, by row. */
cJSON *arguments_texts(const struct arguments_form *form) ALLOCATES;
/* An object without the empty rows; or NULL, with the cursor on the row that cannot be read. */
cJSON *arguments_read(struct arguments_form *form, struct error *err);

/* The row under the cursor, or NULL when there are none. */
struct argument *arguments_current(struct arguments_form *form);
void arguments_move(struct arguments_form *form, int step);
/* Goes through a row's choices, and none. */
void argument_turn(struct argument *row, int step);

int arguments_height(struct arguments_form *form, int width);
struct scroll arguments_draw(struct arguments_form *form, struct canvas canvas, bool focused);
