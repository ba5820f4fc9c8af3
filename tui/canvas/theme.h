/* Code names a role, and the theme says how it looks. */
#pragma once

#include "core/base/error.h"
#include "core/base/json.h"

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
    short foreground, background; /* palette indexes, or -1 for the terminal's own */
    unsigned attributes;          /* STYLE_BOLD and the like */
};

struct theme {
    struct look colour[STYLE_ROLES];
    struct look mono[STYLE_ROLES]; /* for NO_COLOR and terminals without colour */
};

/* Reads a document shaped like themes/default.yaml. Roles that it leaves out are plain. */
bool theme_read(const cJSON *document, struct theme *out, struct error *err);
/* The built-in theme, read on first use. */
const struct theme *theme_default(void);
/* Whether NO_COLOR asks for the mono looks. */
bool theme_colour_refused(void);
