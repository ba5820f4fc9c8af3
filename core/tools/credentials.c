#include "core/tools/credentials.h"

#include <ctype.h>
#include <strings.h>

#include "core/base/text.h"

#define KEY_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-."

enum { SHORTEST_KNOWN_KEY = 20, SHORTEST_RANDOM = 24, SHORTEST_BEARER = 8, LONGEST_SETTING = 5 };

static bool ends_in_word(const char *name, const char *word)
{
    size_t length = strlen(name), size = strlen(word);
    if (length < size || strcasecmp(name + length - size, word) != 0)
        return false;
    const unsigned char *start = (const unsigned char *)name + length - size;
    /* A short word also ends others, as in "monkey", so it must stand apart. */
    return size > 4 || length == size || !isalpha(start[-1]) ||
           (islower(start[-1]) && isupper(*start));
}

static bool names_password(const char *name)
{
    return ends_in_word(name, "password") || ends_in_word(name, "passwd") ||
           ends_in_word(name, "passphrase") || (ends_in_word(name, "pwd") && strlen(name) > 3);
}

/* Without what tells one key from its fellows, as in API_KEY_2 and API_KEY_PROD. */
static char *stem_of(const char *name)
{
    static const char *const stages[] = {"prod", "production", "staging", "dev", "test", "live"};
    size_t length = strlen(name);
    for (size_t i = 0; i < COUNT(stages); i++)
        length -= ends_in_word(name, stages[i]) ? strlen(stages[i]) : 0;
    while (length && strchr("0123456789_-", name[length - 1]))
        length--;
    return xstrndup(name, length);
}

/* By the last word, so that TOKEN_FILE and KEY_ID are not. */
bool credential_is_named(const char *name)
{
    static const char *const words[] = {
        "key",        "apikey",      "token",         "secret", "pass",   "pat",
        "credential", "credentials", "authorization", "auth",   "cookie",
    };
    /* A switch such as --no-auth takes no value, and --sort=key has its own. */
    if (!name || text_starts(name, "--no-") || strchr(name, '='))
        return false;
    AUTO_FREE char *stem = stem_of(name);
    for (size_t i = 0; i < COUNT(words); i++)
        if (ends_in_word(stem, words[i]))
            return true;
    return names_password(stem);
}

static bool has_digit(const char *text, size_t length)
{
    while (length && !isdigit((unsigned char)text[length - 1]))
        length--;
    return length;
}

/* Chance changes between capitals, small letters and digits far more often than words do. */
static bool looks_random(const char *text, size_t length)
{
    size_t changes = 0;
    unsigned seen = 0, last = 0;
    for (size_t i = 0; i < length; i++) {
        unsigned char c = (unsigned char)text[i];
        unsigned kind = isupper(c) ? 1 : islower(c) ? 2 : isdigit(c) ? 4 : 0;
        changes += kind && last && kind != last && !(last == 1 && kind == 2);
        seen |= last = kind;
    }
    return length >= SHORTEST_RANDOM && seen == 7 && changes * 4 >= length;
}

/* Not a reference, a path, or a setting such as "true". A default may hide one. */
static bool could_be_secret(const char *name, const char *text, size_t length)
{
    AUTO_FREE char *value = xstrndup(text, length);
    const char *fallback = strstr(value, ":-");
    if (strstr(value, "${"))
        return fallback && could_be_secret(name, fallback + 2, strcspn(fallback + 2, "}"));
    if (*value == '/' || *value == '-')
        return !strchr(value, '.') && looks_random(value, length);
    if (length > LONGEST_SETTING)
        return !text_starts(value, "./") && !text_starts(value, "~/") && !strstr(value, "://");
    AUTO_FREE char *folded = text_folded(value);
    AUTO_FREE char *spaced = xformat(" %s ", folded);
    return length > 2 && names_password(name) && !strstr(" true false yes off none null ", spaced);
}

static bool note(const char *value, const char *start, size_t length, struct credential *found)
{
    if (found)
        *found = (struct credential){(size_t)(start - value), length};
    return true;
}

static bool find_named(const char *name, const char *value, struct credential *found)
{
    static const char *const schemes[] = {"Bearer ", "Basic ", "Token "};
    const char *start = value;
    for (size_t i = 0; i < COUNT(schemes); i++)
        if (strncasecmp(value, schemes[i], strlen(schemes[i])) == 0)
            start = value + strlen(schemes[i]);
    return could_be_secret(name, start, strlen(start)) && note(value, start, strlen(start), found);
}

static bool find_password(const char *value, struct credential *found)
{
    const char *user = strstr(value, "://");
    if (!user)
        return false;
    user += strlen("://");
    const char *end = user + strcspn(user, "/ \"");
    while (end > user && *end != '@')
        end--;
    size_t length = (size_t)(end - user);
    const char *colon = memchr(user, ':', length);
    /* A token may stand alone in the user's place. */
    if (!colon)
        return length >= SHORTEST_KNOWN_KEY && strspn(user, KEY_CHARACTERS) == length &&
               has_digit(user, length) && note(value, user, length, found);
    return colon + 1 < end && colon[1] != '-' && !text_starts(colon + 1, "${") &&
           note(value, colon + 1, (size_t)(end - colon - 1), found);
}

/* Hosted servers and webhooks hand out such addresses. Elsewhere it is more likely an id. */
static bool find_in_path(const char *value, struct credential *found)
{
    const char *at = strstr(value, "://");
    if (!at || !(strstr(at, "mcp") || strstr(at, "hook")))
        return false;
    for (at += strlen("://"); *(at += strcspn(at, "/?# ")) == '/';) {
        size_t length = strspn(++at, KEY_CHARACTERS "=%");
        if (looks_random(at, length))
            return note(value, at, length, found);
    }
    return false;
}

/* The value that follows a name at `at`, or NULL. `*ends` becomes the marks that end it. */
static const char *paired_with(const char *name, const char *at, bool first, const char **ends)
{
    *ends = first && *at != ' ' ? "" : "&#; ";
    if (*at == '=' || (*at == ':' && first) || (*at == ' ' && text_starts(name, "--")))
        return at + 1 + strspn(at + 1, " ");
    /* In JSON a plain "key" is most often a name. */
    if (!text_starts(at, "\":") || text_same(name, "key"))
        return NULL;
    *ends = "\"";
    at += 2 + strspn(at + 2, " ");
    return *at == '"' ? at + 1 : NULL;
}

/* As in ?token=..., --api-key=..., "Authorization: ..." and {"apiKey": "..."}. */
static bool find_in_pairs(const char *value, struct credential *found)
{
    for (const char *at = value, *ends; *at; at += *at != '\0') {
        AUTO_FREE char *name = xstrndup(at, strspn(at, KEY_CHARACTERS));
        bool first = at == value;
        at += strlen(name);
        const char *start = *name ? paired_with(name, at, first, &ends) : NULL;
        if (!start || !credential_is_named(name))
            continue;
        AUTO_FREE char *paired = xstrndup(start, strcspn(start, ends));
        struct credential inner;
        if (find_named(name, paired, &inner))
            return note(value, start + inner.at, inner.length, found);
    }
    return false;
}

static bool find_bearer(const char *value, struct credential *found)
{
    for (const char *at = value; (at = strstr(at, "Bearer "));) {
        size_t length = strspn(at += strlen("Bearer "), KEY_CHARACTERS "~+/=");
        if (length >= SHORTEST_BEARER && has_digit(at, length))
            return note(value, at, length, found);
    }
    return false;
}

static bool find_known_shape(const char *value, struct credential *found)
{
    static const char *const prefixes[] = {
        "sk-",   "sk_live_", "sk_test_", "ghp_", "gho_", "ghs_", "github_pat_", "glpat-", "xoxb-",
        "xoxp-", "AIza",     "eyJ",      "hf_",  "ntn_", "gsk_", "tvly-",       "levi_",
    };
    for (const char *at = value; *at; at += *at != '\0') {
        size_t length = strspn(at, KEY_CHARACTERS);
        for (size_t i = 0; length >= SHORTEST_KNOWN_KEY && i < COUNT(prefixes); i++)
            if (text_starts(at, prefixes[i]) && has_digit(at, length))
                return note(value, at, length, found);
        at += length;
    }
    return false;
}

bool credential_find(const char *name, const char *value, struct credential *found)
{
    return value && ((credential_is_named(name) && find_named(name, value, found)) ||
                     find_password(value, found) || find_in_pairs(value, found) ||
                     find_known_shape(value, found) || find_bearer(value, found) ||
                     find_in_path(value, found));
}
