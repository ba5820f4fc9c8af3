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

struct spot {
    const char *at, *path;
};

/* Only the latest `*` and the latest `**` ever need to take more, so there is no recursion. */
struct matching {
    struct spot now, star, folders;
};

/* True if they end the pattern and take all that is left. */
static bool pass_stars(struct matching *state, const char *pattern)
{
    const char *first = state->now.at, *next = first + strspn(first, "*");
    bool whole = next - first > 1 && (first == pattern || first[-1] == '/');
    if (whole && *next == '/') {
        state->now.at = next + 1;
        state->folders = state->now;
        state->star.at = NULL;
    } else {
        state->now.at = next;
        state->star = state->now;
    }
    return whole && !*next;
}

/* Gives the `*` one more byte, or else the `**` one more folder. */
static bool take_more(struct matching *state)
{
    if (state->star.at && *state->star.path && *state->star.path != '/') {
        state->star.path++;
        state->now = state->star;
        return true;
    }
    const char *slash = state->folders.at ? strchr(state->folders.path, '/') : NULL;
    if (!slash)
        return false;
    state->folders.path = slash + 1;
    state->now = state->folders;
    state->star.at = NULL;
    return true;
}

bool glob_match(const char *pattern, const char *path)
{
    struct matching state = {{pattern, path}};
    while (*state.now.at || *state.now.path) {
        char byte = *state.now.path;
        const char *next;
        if (*state.now.at == '*') {
            if (pass_stars(&state, pattern))
                return true;
        } else if (byte && (next = past_item(state.now.at, byte))) {
            state.now = (struct spot){next, state.now.path + 1};
            state.star.at = byte == '/' ? NULL : state.star.at;
        } else if (!take_more(&state)) {
            return false;
        }
    }
    return true;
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
    VEC_FREE_ALL(globs->patterns, free);
}
