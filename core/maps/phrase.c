#include "core/maps/phrase.h"

#include <strings.h>

#include "core/base/text.h"

/* Longer openings come before those that they start with. */
static const struct opening {
    const char *words, *kind;
    bool kept; /* the words say more than the kind does */
} openings[] = {
    {"must never", "never"},
    {"must not", "never"},
    {"mustn't", "never"},
    {"do not", "never"},
    {"don't", "never"},
    {"don’t", "never"},
    {"never", "never"},
    {"must always", "must"},
    {"must", "must"},
    {"always", "must"},
    {"prefer", "prefer"},
    {"avoid", "prefer", true},
    {"should not", "prefer", true},
    {"should", "prefer"},
    {"context:", "context"},
    {"context", "context"},
    {"note:", "context"},
};

static const char *after_opening(const char *line, const char **kind)
{
    for (const struct opening *opening = openings; opening < openings + COUNT(openings);
         opening++) {
        size_t length = strlen(opening->words);
        if (strncasecmp(line, opening->words, length) != 0 || !strchr(" :", line[length]))
            continue;
        *kind = opening->kind;
        return opening->kept ? line : line + length + strspn(line + length, " :");
    }
    return line;
}

/* The first "because" outside backticks and quotes. */
static const char *find_because(const char *text)
{
    char quote = '\0';
    for (const char *at = text; *at; at++) {
        if (*at == quote)
            quote = '\0';
        else if (!quote && (*at == '`' || *at == '"') && strchr(at + 1, *at))
            quote = *at;
        else if (!quote && strncasecmp(at, " because ", strlen(" because ")) == 0)
            return at;
    }
    return NULL;
}

cJSON *phrase_rule(const char *line)
{
    AUTO_FREE char *trimmed = text_trimmed(line);
    const char *kind = "must", *rest = after_opening(trimmed, &kind), *because = find_because(rest);
    size_t length = because ? (size_t)(because - rest) : strlen(rest);
    while (because && length && strchr(" ,;", rest[length - 1]))
        length--;
    if (!length)
        return NULL;
    AUTO_FREE char *text = xstrndup(rest, length);
    AUTO_FREE char *why = because ? text_trimmed(because + strlen(" because ")) : NULL;
    cJSON *rule = json_object();
    json_set_text(rule, "kind", kind);
    json_set_text(rule, "text", text);
    json_set_text(rule, "why", why);
    return rule;
}
