#include "core/base/text.h"

#include <ctype.h>
#include <utf8proc.h>

#include "core/base/utf8.h"

enum { REPLACEMENT = 0xfffd, LONGEST_WORD = 64 };

bool text_same(const char *a, const char *b)
{
    return a == b || (a && b && strcmp(a, b) == 0);
}

bool text_starts(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_blank(const char *text)
{
    return !text || !text[strspn(text, " \t\r\n")];
}

const char *text_filled(const char *text)
{
    return text_blank(text) ? NULL : text;
}

size_t text_mark_length(const char *text)
{
    static const char mark[] = "\xef\xbb\xbf";
    return text_starts(text, mark) ? strlen(mark) : 0;
}

char text_open_quote(const char *at, char before)
{
    if (before)
        return (char)(*at == before ? '\0' : before);
    return (char)((*at == '`' || *at == '"') && strchr(at + 1, *at) ? *at : '\0');
}

int64_t text_whole(const char *text, int64_t most)
{
    size_t digits = strspn(text, "0123456789");
    int64_t number = digits && digits < 19 && !text[digits] ? strtoll(text, NULL, 10) : -1;
    return number <= most ? number : -1;
}

char *text_trimmed(const char *text)
{
    text += strspn(text, " \t\r\n");
    size_t length = strlen(text);
    while (length && strchr(" \t\r\n", text[length - 1]))
        length--;
    return xstrndup(text, length);
}

static bool is_wide(const char *at)
{
    return (unsigned char)*at >= 0x80 && *at != TEXT_NUL[0];
}

char *text_folded(const char *text)
{
    /* utf8proc is slow, and refuses TEXT_NUL, so it gets only the stretches that need it. */
    struct buf out = {0};
    while (*text) {
        size_t plain = 0, wide = 0;
        if (*text == TEXT_NUL[0] && text[1])
            plain = 2;
        /* A mark may combine with the character before it. */
        while (text[plain] && (unsigned char)text[plain] < 0x80 && !is_wide(text + plain + 1))
            plain++;
        buf_add(&out, text, plain);
        for (size_t i = out.length - plain; i < out.length; i++)
            out.data[i] =
                (char)(out.data[i] >= 'A' && out.data[i] <= 'Z' ? out.data[i] | 0x20 : out.data[i]);
        text += plain;
        if (!*text || (*text == TEXT_NUL[0] && text[1]))
            continue;
        while (is_wide(text + ++wide)) {
        }
        AUTO_FREE char *part = xstrndup(text, wide);
        AUTO_FREE char *folded = (char *)utf8proc_NFKC_Casefold((const utf8proc_uint8_t *)part);
        buf_put(&out, folded ? folded : part);
        text += wide;
    }
    return buf_take(&out);
}

static utf8proc_ssize_t next(const char *text, size_t length, int32_t *codepoint)
{
    return utf8proc_iterate((const utf8proc_uint8_t *)text, (utf8proc_ssize_t)length, codepoint);
}

size_t text_decode(const char *text, size_t length, int32_t *codepoint)
{
    if ((unsigned char)*text < 0x80) {
        *codepoint = (unsigned char)*text;
        return 1;
    }
    utf8proc_ssize_t size = next(text, length, codepoint);
    if (size > 0)
        return (size_t)size;
    bool nul = length >= 2 && memcmp(text, TEXT_NUL, 2) == 0;
    *codepoint = nul ? 0 : REPLACEMENT;
    return nul ? 2 : 1;
}

/* How much of the start is ASCII, in whole words. */
static size_t ascii_words(const char *bytes, size_t length)
{
    size_t at = 0;
    for (uint64_t word; length - at >= sizeof word; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        if (word & 0x8080808080808080U)
            break;
    }
    return at;
}

size_t text_valid(const char *bytes, size_t length)
{
    size_t at = 0;
    while ((at += ascii_words(bytes + at, length - at)) < length) {
        int32_t codepoint;
        utf8proc_ssize_t size =
            (unsigned char)bytes[at] < 0x80 ? 1 : next(bytes + at, length - at, &codepoint);
        if (size <= 0)
            break;
        at += (size_t)size;
    }
    return at;
}

void text_adopt(struct buf *out, const char *bytes, size_t length)
{
    for (size_t at = 0; at < length; at++) {
        size_t good = text_valid(bytes + at, strnlen(bytes + at, MIN(length - at, 4096)));
        buf_add(out, bytes + at, good);
        if (good)
            at += good - 1;
        else
            buf_put(out, bytes[at] ? TEXT_UNKNOWN : TEXT_NUL);
    }
}

void text_release(struct buf *out, const char *text, size_t length)
{
    const char *end = text + length;
    /* The pair's first byte occurs nowhere else in text. */
    for (const char *nul; (nul = memchr(text, TEXT_NUL[0], (size_t)(end - text))) && nul + 1 < end;
         text = nul + 2) {
        buf_add(out, text, (size_t)(nul - text));
        buf_char(out, '\0');
    }
    buf_add(out, text, (size_t)(end - text));
}

size_t text_fit(const char *text, size_t limit)
{
    size_t length = strnlen(text, limit);
    while (length && ((unsigned char)text[length] & 0xc0) == 0x80)
        length--;
    return length;
}

size_t text_characters(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += ((unsigned char)*text & 0xc0) != 0x80;
    return count;
}

int32_t text_visible(int32_t c)
{
    if (c < 0x20)
        return 0x2400 + c; /* the Control Pictures block */
    if (c == 0x7f)
        return 0x2421;
    bool reorders = (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    return (c >= 0x80 && c < 0xa0) || reorders ? REPLACEMENT : c;
}

void text_harmless(struct buf *out, const char *text, size_t length)
{
    for (size_t at = 0; at < length;) {
        size_t plain = at;
        while (plain < length && text[plain] >= ' ' && text[plain] <= '~')
            plain++;
        if (plain > at) {
            buf_add(out, text + at, plain - at);
            at = plain;
            continue;
        }
        int32_t c;
        at += text_decode(text + at, length - at, &c);
        if (c == '\r' && at < length && text[at] == '\n')
            continue;
        c = c == '\n' || c == '\t' ? c : text_visible(c);
        utf8_put(out, c);
    }
}

/* Edit distance without regard to case; swapping two neighbours counts as one edit. */
static size_t distance(const char *a, size_t n, const char *b, size_t m)
{
    unsigned char d[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (size_t i = 0; i <= n; i++) {
        for (size_t j = 0; j <= m; j++) {
            int cost = (int)(i + j);
            if (i && j) {
                int differs = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
                cost = MIN(MIN(d[i - 1][j], d[i][j - 1]) + 1, d[i - 1][j - 1] + differs);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost = MIN(cost, d[i - 2][j - 2] + 1);
            d[i][j] = (unsigned char)cost;
        }
    }
    return d[n][m];
}

void text_consider(struct nearest *nearest, const char *candidate)
{
    size_t n = strlen(nearest->word), m = strlen(candidate);
    if (n > LONGEST_WORD || m > LONGEST_WORD)
        return;
    size_t edits = distance(nearest->word, n, candidate, m);
    if (edits <= MAX(1, MAX(n, m) / 3) && (!nearest->best || edits < nearest->distance)) {
        nearest->best = candidate;
        nearest->distance = edits;
    }
}

long text_tokens(const char *text, size_t length)
{
    size_t quarters = 0;
    for (size_t at = 0; at < length;) {
        size_t plain = ascii_words(text + at, length - at);
        quarters += plain;
        at += plain;
        for (size_t end = MIN(at + sizeof(uint64_t), length); at < end; at++) {
            unsigned char byte = (unsigned char)text[at];
            quarters += byte < 0x80 ? 1 : byte >= 0xe0 ? 4 : byte >= 0xc0 ? 2 : 0;
        }
    }
    return (long)((quarters + 3) / 4);
}

uint64_t text_hash(const char *text, size_t length)
{
    uint64_t hash = 0xcbf29ce484222325U;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)text[i]) * 0x100000001b3U;
    return hash;
}
