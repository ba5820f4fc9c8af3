/* Showing what came from a Markdown file without its marks. The rule itself keeps them. */
#pragma once

#include "panels/map/model.h"

enum prose_form { PROSE_WORDS, PROSE_HEADING, PROSE_DIVIDER, PROSE_CODE, PROSE_TABLE };
enum prose_form prose_form(const cJSON *rule);

/* The start of an imported rule's text, as one line. Any other's text is as it was typed. */
char *prose_words(const cJSON *rule) ALLOCATES;
/* A rule that is a line and no card, with its signs. */
void prose_put(struct pen *pen, const struct map_model *model, size_t at, bool selected);
