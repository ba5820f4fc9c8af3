/* Strings. All text inside the program is UTF-8, with U+0000 spelt as TEXT_NUL. */
#pragma once

#include <stdint.h>

#include "core/base/buf.h"

/* U+0000 as an overlong pair, so that it cannot end a C string. JSON and YAML output undo it. */
#define TEXT_NUL "\xc0\x80"
/* U+FFFD, which stands for bytes that are not text. */
#define TEXT_UNKNOWN "\xef\xbf\xbd"

/* Equality that accepts NULL, which equals only itself. */
bool text_same(const char *a, const char *b);
bool text_starts(const char *text, const char *prefix);
bool text_blank(const char *text);
/* The text, or NULL if it is blank. */
const char *text_filled(const char *text);
/* The length of the byte order mark that it starts with, or 0. */
size_t text_mark_length(const char *text);
/* The backtick or double quote that is open at `at`, given the one before it; or 0. */
char text_open_quote(const char *at, char before);
/* The number that it spells, if it is all digits and at most `most`. Otherwise -1. */
int64_t text_whole(const char *text, int64_t most);
/* A copy without leading and trailing white space. */
char *text_trimmed(const char *text) ALLOCATES;
/* A copy in lower case and one normal form, for comparing and searching. */
char *text_folded(const char *text) ALLOCATES;

/* Decodes one character and returns its bytes (at least 1). Bad bytes give U+FFFD. */
size_t text_decode(const char *text, size_t length, int32_t *codepoint);
/* The length of the longest prefix that is valid UTF-8. */
size_t text_valid(const char *bytes, size_t length);
/* Appends outside bytes as text: bad sequences become U+FFFD, and NUL becomes TEXT_NUL. */
void text_adopt(struct buf *out, const char *bytes, size_t length);
/* The reverse, for bytes that leave the program: TEXT_NUL becomes NUL. */
void text_release(struct buf *out, const char *text, size_t length);
/* The largest length up to `limit` that does not split a character. */
size_t text_fit(const char *text, size_t limit);
size_t text_characters(const char *text);

/* The visible stand-in for a control or direction-override character; others map to themselves. */
int32_t text_visible(int32_t codepoint);
/* Appends text that is safe to write to a terminal. Tabs and line ends stay, CRLF as LF. */
void text_harmless(struct buf *out, const char *text, size_t length);

/* Finds the likeliest intended word. Start with {.word = typed}, then offer each candidate. */
struct nearest {
    const char *word;
    const char *best; /* NULL while nothing is close */
    size_t distance;
};
void text_consider(struct nearest *nearest, const char *candidate);

/* An estimate that needs no tokeniser: four ASCII bytes, or one CJK character, to a token. */
long text_tokens(const char *text, size_t length);
/* FNV-1a. For change detection and look-up, not for secrets. */
uint64_t text_hash(const char *text, size_t length);

static inline const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}
