/*
 * Text with placeholders, written {name} or {{name}}. Braces around anything but a name are text,
 * and so is \{name}, less its backslash. A value is never read for placeholders of its own.
 */
#pragma once

#include "core/base/json.h"

/* What a name is. Commands and requests may carry other programs' templates, with dots in them. */
enum template_syntax {
    TEMPLATE_WORDS, /* one word */
    TEMPLATE_PATHS, /* or several joined by dots, as in an action */
};

/* Adds the placeholders in a tree's strings to the object `names`, each with the value true. */
void template_names(enum template_syntax syntax, const cJSON *tree, cJSON *names);
/* Where the first placeholder starts, or NULL. */
const char *template_first(enum template_syntax syntax, const char *text);

/* Appends a value in the form that its place needs. */
typedef void template_escape(struct buf *out, const char *text);

/* What a name such as "body.items.0" leads to, or NULL. The functions below do not follow dots. */
const cJSON *template_follow(const cJSON *values, const char *name);
/* A string as it is, and anything else as JSON. */
char *template_text(const cJSON *value) ALLOCATES;
/* The value of a text that is just one placeholder, or NULL. */
const cJSON *template_whole(enum template_syntax syntax, const char *text, const cJSON *values);
/* NULL, naming the placeholder, when one has no value. */
char *template_fill(enum template_syntax syntax, const char *text, const cJSON *values,
                    template_escape *escape, struct error *err);
/* A whole placeholder keeps its value's type. A member or item that lacks a value is left out. */
cJSON *template_fill_tree(enum template_syntax syntax, const cJSON *tree, const cJSON *values);
