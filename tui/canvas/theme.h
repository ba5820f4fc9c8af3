/* Code names a role, and the theme says how it looks. */
#pragma once

#include "core/store/config.h"
#include "tui/canvas/colour.h"

/* One role, with any of the attributes: STYLE_MUTED | STYLE_ITALIC. */
enum style {
    STYLE_TEXT,
    STYLE_STRONG,
    STYLE_MUTED,
    STYLE_ACCENT,
    STYLE_BRAND,
    STYLE_HEADING,
    STYLE_FRAME,
    STYLE_FOCUS,
    STYLE_SELECTED,
    STYLE_KEY,
    STYLE_MATCH,
    STYLE_OK,
    STYLE_WARNING,
    STYLE_DANGER,
    STYLE_DRAFT,
    STYLE_AGENT, /* what an agent just changed */
    STYLE_ADDED,
    STYLE_REMOVED,
    STYLE_USER,
    STYLE_ASSISTANT,
    STYLE_MUST,
    STYLE_NEVER,
    STYLE_PREFER,
    STYLE_CONTEXT,
    STYLE_CODE,
    STYLE_LINK,
    STYLE_LITERAL, /* code within prose */
    STYLE_MARKER,  /* of a list item */
    STYLE_KEYWORD,
    STYLE_TYPE,
    STYLE_FUNCTION,
    STYLE_STRING,
    STYLE_NUMBER,
    STYLE_COMMENT,
    STYLE_ROLES,

    STYLE_ROLE_MASK = 0xff,
    STYLE_BOLD = 1 << 8,
    STYLE_DIM = 1 << 9,
    STYLE_ITALIC = 1 << 10,
    STYLE_UNDERLINE = 1 << 11,
    STYLE_REVERSE = 1 << 12,
};

struct look {
    int foreground, background; /* as in colour.h */
    unsigned attributes;        /* STYLE_BOLD and the like */
};

/* A rendering for each depth. The colours of STYLE_TEXT fill the screen. */
struct theme {
    struct look looks[DEPTHS][STYLE_ROLES];
};

extern const char *const theme_roles[STYLE_ROLES];

/*
 * Reads a file shaped like themes/abyss.yaml. A role that is missing or wrong looks as it does in
 * the theme that this one extends.
 */
void theme_read(const struct config *file, struct theme *out);
/* The document of a built-in theme, or NULL. */
const cJSON *theme_shipped(const char *name);
/* The name of built-in theme number `index`. The default is first, and NULL follows the last. */
const char *theme_shipped_name(size_t index);
/* Read on first use. */
const struct theme *theme_default(void);
/* Whether NO_COLOR asks for no colour. */
bool theme_colour_refused(void);
