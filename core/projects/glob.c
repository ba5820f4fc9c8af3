#include "core/projects/glob.h"

#include <wctype.h>

#include "core/base/text.h"

enum { MOST_ALTERNATIVES = 64 };

static unsigned char take_escaped(const char **at)
{
    *at += **at == '\\' && (*at)[1];
    return (unsigned char)*(*at)++;
}

/* What follows the set that opens at `at`, if the byte is in it. A malformed set holds nothing. */
static const char *past_set(const char *at, unsigned char byte)
{
    bool negated = at[1] == '!' || at[1] == '^', found = false;
    at += 1 + negated;
    do {
        if (!*at)
            return NULL;
        const char *end = text_starts(at, "[:") ? strchr(at + 2, ']') : NULL;
        if (end && end > at + 2 && end[-1] == ':') {
            AUTO_FREE char *name = xstrndup(at + 2, (size_t)(end - at) - 3);
            if (!wctype(name))
                return NULL;
            found |= byte < 0x80 && iswctype(byte, wctype(name));
            at = end + 1;
            continue;
        }
        unsigned char low = take_escaped(&at), high = low;
        if (*at == '-' && at[1] && at[1] != ']') {
            at++;
            high = take_escaped(&at);
        }
        found |= byte == low || (byte > low && byte <= high);
    } while (*at != ']');
    return found != negated ? at + 1 : NULL;
}

/* What follows the item at `at`, if that matches the byte. */
static const char *past_item(const char *at, char byte)
{
    if (*at == '?' || *at == '[')
        return byte == '/' ? NULL : *at == '?' ? at + 1 : past_set(at, (unsigned char)byte);
    at += *at == '\\';
    return *at == byte ? at + 1 : NULL;
}

/* Only the latest `*` and the latest `**` ever need to take more, so there is no recursion. */
bool glob_match(const char *pattern, const char *path)
{
    struct {
        const char *at, *path;
    } star = {0}, folders = {0};
    for (const char *at = pattern;;) {
        if (*at == '*') {
            size_t stars = strspn(at, "*");
            bool whole = stars > 1 && (at == pattern || at[-1] == '/');
            at += stars;
            if (whole && !*at)
                return true;
            if (whole && *at == '/') {
                folders.at = ++at, folders.path = path;
                star.at = NULL;
            } else {
                star.at = at, star.path = path;
            }
            continue;
        }
        if (!*at && !*path)
            return true;
        const char *next = *path ? past_item(at, *path) : NULL;
        if (next) {
            star.at = *path++ == '/' ? NULL : star.at;
            at = next;
        } else if (star.at && *star.path && *star.path != '/') {
            at = star.at, path = ++star.path;
        } else if (folders.at && (next = strchr(folders.path, '/'))) {
            at = folders.at, path = folders.path = next + 1;
            star.at = NULL;
        } else {
            return false;
        }
    }
}

/* The first of `wanted` that is neither escaped nor inside braces, or else the end. */
static const char *find_bare(const char *at, const char *wanted)
{
    for (int depth = 0; *at && (depth || !strchr(wanted, *at)); at++) {
        depth += (*at == '{') - (*at == '}' && depth);
        at += *at == '\\' && at[1];
    }
    return at;
}

static void add_pattern(struct globs *globs, const char *text)
{
    const char *slash = strchr(text, '/');
    bool anywhere = !slash || !slash[1], folder = slash && text[strlen(text) - 1] == '/';
    text += text_starts(text, "./") ? 2 : *text == '/';
    VEC_PUSH(globs->patterns, xformat("%s%s%s", anywhere ? "**/" : "", text, folder ? "**" : ""));
}

static bool expand(struct globs *globs, const char *text, struct error *err)
{
    const char *open = find_bare(text, "{");
    if (!*open) {
        add_pattern(globs, text);
        return globs->patterns.count <= MOST_ALTERNATIVES ||
               fail(err, "its braces give more than %d alternatives", MOST_ALTERNATIVES);
    }
    const char *close = find_bare(open + 1, "}");
    if (!*close)
        return fail(err, "a { is never closed; write \\{ for the character itself");
    for (const char *from = open + 1, *to; from <= close; from = to + 1) {
        to = find_bare(from, ",}");
        AUTO_FREE char *one =
            xformat("%.*s%.*s%s", (int)(open - text), text, (int)(to - from), from, close + 1);
        if (!expand(globs, one, err))
            return false;
    }
    return true;
}

bool globs_parse(struct globs *globs, const char *text, struct error *err)
{
    *globs = (struct globs){.negated = *text == '!'};
    return !*text || expand(globs, text + globs->negated, err);
}

bool globs_choose(const struct globs *globs, const char *path, size_t skipped)
{
    VEC_EACH (pattern, globs->patterns)
        if (glob_match(*pattern, path + skipped) || (skipped && glob_match(*pattern, path)))
            return !globs->negated;
    return globs->negated || !globs->patterns.count;
}

void globs_free(struct globs *globs)
{
    VEC_EACH (pattern, globs->patterns)
        free(*pattern);
    VEC_FREE(globs->patterns);
}
