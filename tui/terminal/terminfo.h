/* More colours than a terminal's description admits to, without installing another. */
#pragma once

/*
 * The description that setupterm has loaded, compiled again as a value for TERMINFO, under the
 * same `name`. It differs in taking every colour of colour.h. The caller frees it.
 */
char *terminfo_with_colours(const char *name);
