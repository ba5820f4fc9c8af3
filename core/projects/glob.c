#include "core/projects/glob.h"

#include <wctype.h>

#include "core/base/text.h"

enum { MOST_ALTERNATIVES = 64 };

/* A byte, or a character's bytes side by side, which sort as the characters do. */
static inline uint32_t take(const char **at, bool by_bytes)
{
    uint32_t unit = (unsigned char)*(*at)++;
    while (!by_bytes && unit >= 0xc0 && unit <= 0xffffff && (**at & 0xc0) == 0x80)
        unit = unit << 8 | (unsigned char)*(*at)++;
    return unit;
}

static uint32_t take_escaped(const char **at, bool by_bytes)
{
    *at += **at == '\\' && (*at)[1];
    return take(at, by_bytes);
}

/* What follows the set that opens at `at`, if the unit is in it. A malformed set holds nothing. */
static const char *past_set(const char *at, uint32_t unit, bool by_bytes)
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
            found |= unit < 0x80 && iswctype(unit, wctype(name));
            at = end + 1;
            continue;
        }
        uint32_t low = take_escaped(&at, by_bytes), high = low;
        if (*at == '-' && at[1] && at[1] != ']') {
            at++;
            high = take_escaped(&at, by_bytes);
        }
        found |= unit == low || (unit > low && unit <= high);
    } while (*at != ']');
    return found != negated ? at + 1 : NULL;
}

/* What follows the item at `at`, if that matches the unit. */
static const char *past_item(const char *at, uint32_t unit, bool by_bytes)
{
    if (*at == '?' || *at == '[')
        return unit == '/' ? NULL : *at == '?' ? at + 1 : past_set(at, unit, by_bytes);
    at += *at == '\\';
    return *at && take(&at, by_bytes) == unit ? at : NULL;
}

struct spot {
    const char *at, *path;
};

/* Only the latest `*` and the latest `**` ever need to take more, so there is no recursion. */
struct matching {
    struct spot now, star, folders;
    bool by_bytes;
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

/* Gives the `*` all up to where the next item could match, or else the `**` one more folder. */
static bool take_more(struct matching *state)
{
    if (state->star.at && *state->star.path && *state->star.path != '/') {
        take(&state->star.path, state->by_bytes);
        char next = *state->star.at;
        if (!(next & 0x80) && next != '?' && next != '[' && next != '\\')
            while (*state->star.path && *state->star.path != '/' && *state->star.path != next)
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

static bool match(const char *pattern, const char *path, bool by_bytes)
{
    struct matching state = {{pattern, path}, .by_bytes = by_bytes};
    while (*state.now.at || *state.now.path) {
        const char *next, *rest = state.now.path;
        uint32_t unit = take(&rest, by_bytes);
        if (*state.now.at == '*') {
            if (pass_stars(&state, pattern))
                return true;
        } else if (unit && (next = past_item(state.now.at, unit, by_bytes))) {
            state.now = (struct spot){next, rest};
            state.star.at = unit == '/' ? NULL : state.star.at;
        } else if (!take_more(&state)) {
            return false;
        }
    }
    return true;
}

bool glob_match(const char *pattern, const char *path)
{
    return match(pattern, path, false);
}

bool glob_match_bytes(const char *pattern, const char *path)
{
    return match(pattern, path, true);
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
