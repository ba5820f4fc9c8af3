#include "core/tools/credentials.h"

#include <ctype.h>
#include <strings.h>

#include "core/base/text.h"

#define KEY_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-."

enum { SHORTEST_KNOWN_KEY = 20, LONGEST_SETTING = 5 };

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

/* By the last word, so that TOKEN_FILE and KEY_ID are not. */
bool credential_is_named(const char *name)
{
    static const char *const words[] = {
        "key",  "apikey", "token",      "secret",      "password",      "passwd", "passphrase",
        "pass", "pat",    "credential", "credentials", "authorization", "auth",   "cookie",
    };
    /* A switch such as --no-auth takes no value. */
    if (!name || text_starts(name, "--no-"))
        return false;
    for (size_t i = 0; i < COUNT(words); i++)
        if (ends_in_word(name, words[i]))
            return true;
    return false;
}

/* Not a reference, a path, or a setting such as "true". A default may hide one. */
static bool could_be_secret(const char *text, size_t length)
{
    AUTO_FREE char *value = xstrndup(text, length);
    const char *fallback = strstr(value, ":-");
    if (strstr(value, "${"))
        return fallback && could_be_secret(fallback + 2, strcspn(fallback + 2, "}"));
    return length > LONGEST_SETTING && *value != '/' && *value != '-' &&
           !text_starts(value, "./") && !text_starts(value, "~/") && !strstr(value, "://");
}

static bool note(const char *value, const char *start, size_t length, struct credential *found)
{
    if (found)
        *found = (struct credential){(size_t)(start - value), length};
    return true;
}

static bool find_named(const char *value, struct credential *found)
{
    static const char *const schemes[] = {"Bearer ", "Basic ", "Token "};
    const char *start = value;
    for (size_t i = 0; i < COUNT(schemes); i++)
        if (strncasecmp(value, schemes[i], strlen(schemes[i])) == 0)
            start = value + strlen(schemes[i]);
    return could_be_secret(start, strlen(start)) && note(value, start, strlen(start), found);
}

static bool find_password(const char *value, struct credential *found)
{
    const char *user = strstr(value, "://");
    if (!user)
        return false;
    user += strlen("://");
    const char *end = user + strcspn(user, "@/ "), *colon = memchr(user, ':', (size_t)(end - user));
    return *end == '@' && colon && colon + 1 < end && colon[1] != '-' &&
           !text_starts(colon + 1, "${") &&
           note(value, colon + 1, (size_t)(end - colon - 1), found);
}

/* As in ?token=..., --api-key=... and "Authorization: ...". */
static bool find_in_pairs(const char *value, struct credential *found)
{
    for (const char *at = value; *at; at += *at != '\0') {
        AUTO_FREE char *name = xstrndup(at, strspn(at, KEY_CHARACTERS));
        bool whole = at == value;
        at += strlen(name);
        if (!(*at == '=' || (*at == ':' && whole)) || !credential_is_named(name))
            continue;
        const char *start = at + 1 + strspn(at + 1, " ");
        AUTO_FREE char *paired = xstrndup(start, strcspn(start, whole ? "" : "&#; "));
        struct credential inner;
        if (find_named(paired, &inner))
            return note(value, start + inner.at, inner.length, found);
    }
    return false;
}

static bool find_known_shape(const char *value, struct credential *found)
{
    static const char *const prefixes[] = {
        "sk-",   "sk_live_", "sk_test_", "ghp_", "gho_", "ghs_", "github_pat_", "glpat-",
        "xoxb-", "xoxp-",    "AIza",     "eyJ",  "hf_",  "ntn_", "gsk_",        "tvly-",
    };
    for (const char *at = value; *at; at += *at != '\0') {
        size_t length = strspn(at, KEY_CHARACTERS);
        bool has_digit = strcspn(at, "0123456789") < length;
        for (size_t i = 0; length >= SHORTEST_KNOWN_KEY && has_digit && i < COUNT(prefixes); i++)
            if (text_starts(at, prefixes[i]))
                return note(value, at, length, found);
        at += length;
    }
    return false;
}

bool credential_find(const char *name, const char *value, struct credential *found)
{
    return value && ((credential_is_named(name) && find_named(value, found)) ||
                     find_password(value, found) || find_in_pairs(value, found) ||
                     find_known_shape(value, found));
}
