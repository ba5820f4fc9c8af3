/* Colours code, a line at a time, by the tables in seeds/languages.yaml. */
#pragma once

#include "tui/markdown/flow.h"

/* What carries from line to line. All zeros colours nothing. */
struct lexer {
    const struct language *language;
    const struct region *region; /* the comment or string that it is in */
    enum style line_style;       /* of the rest of this line, unless STYLE_TEXT */
    bool in_line, in_tag;
};

/* For a language's name or alias, in any case. An unknown one colours nothing. */
struct lexer lexer_for(const char *name, size_t length);
/* Adds a line without its line end or, unless `ends_line`, a piece of one. */
void lexer_add(struct lexer *lexer, struct flow *flow, const char *source, struct range range,
               bool ends_line);
