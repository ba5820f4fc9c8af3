/* More colours than a terminal's description admits to, without installing another. */
#pragma once

#include <stdbool.h>

/*
 * The description that setupterm has loaded, compiled again as a value for TERMINFO, under the
 * same `name`. It differs in taking every colour of colour.h. The caller frees it.
 */
char *terminfo_with_colours(const char *name);
/* Whether it erases with the background colour, which only the description above admits. */
bool terminfo_omits_bce(const char *name);
