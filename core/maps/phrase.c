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

/* Emphasis around the opening, as in "**Never** push", goes with it. */
static const char *after_opening(const char *line, const char **kind)
{
    size_t stars = strspn(line, "*_");
    for (const struct opening *opening = openings; opening < openings + COUNT(openings);
         opening++) {
        if (strncasecmp(line + stars, opening->words, strlen(opening->words)) != 0)
            continue;
        const char *end = line + stars + strlen(opening->words);
        bool parted = end[-1] == ':' || *end == ':';
        end += *end == ':';
        bool closed = strspn(end, "*_") == stars;
        if (!parted && !strchr(" :", end[closed ? stars : 0]))
            continue;
        *kind = opening->kind;
        return opening->kept || !closed ? line : end + stars + strspn(end + stars, " :");
    }
    return line;
}

/* The first "because" or "why:" outside backticks and quotes; *reason is what follows it. */
static const char *find_because(const char *text, const char **reason)
{
    static const char *const joints[] = {" because ", " why: ", " reason: "};
    char quote = '\0';
    for (const char *at = text; *at; at++) {
        if (*at == quote)
            quote = '\0';
        else if (!quote && (*at == '`' || *at == '"') && strchr(at + 1, *at))
            quote = *at;
        for (size_t i = 0; !quote && *at == ' ' && i < COUNT(joints); i++) {
            if (strncasecmp(at, joints[i], strlen(joints[i])) == 0) {
                *reason = at + strlen(joints[i]);
                return at;
            }
        }
    }
    return NULL;
}

cJSON *phrase_rule(const char *line)
{
    AUTO_FREE char *trimmed = text_trimmed(line);
    const char *kind = "must", *reason = NULL, *rest = after_opening(trimmed, &kind);
    const char *because = find_because(rest, &reason);
    size_t length = because ? (size_t)(because - rest) : strlen(rest);
    while (because && length && strchr(" ,;", rest[length - 1]))
        length--;
    if (!length)
        return NULL;
    AUTO_FREE char *text = xstrndup(rest, length);
    AUTO_FREE char *why = because ? text_trimmed(reason) : NULL;
    cJSON *rule = json_object();
    json_set_text(rule, "kind", kind);
    json_set_text(rule, "text", text);
    json_set_text(rule, "why", why);
    return rule;
}

/* What follows a line's bullet or number, and its check box if it has one. NULL without one. */
static const char *after_bullet(const char *line)
{
    static const char *const bullets[] = {"-", "*", "+", "•", "◦", "‣", "▪", "–", "—", "·"};
    line += strspn(line, " \t");
    size_t length = strspn(line, "0123456789");
    length = length && line[length] && strchr(".)", line[length]) ? length + 1 : 0;
    for (size_t i = 0; i < COUNT(bullets); i++)
        length = text_starts(line, bullets[i]) ? strlen(bullets[i]) : length;
    if (!length || !strchr(" \t\r\n", line[length]))
        return NULL;
    line += length + strspn(line + length, " \t");
    return *line == '[' && line[1] && strchr(" xX", line[1]) && text_starts(line + 2, "] ")
               ? line + 4
               : line;
}

bool phrase_is_bullet(const char *line)
{
    return after_bullet(line);
}

static void add_item(cJSON *rules, struct buf *item, bool is_rule)
{
    cJSON *rule = is_rule ? phrase_rule(buf_text(item)) : NULL;
    if (!rule && item->length) {
        rule = json_object();
        json_set_text(rule, "kind", "context");
        json_set_text(rule, "text", item->data);
    }
    json_push(rules, rule);
    buf_cut(item, 0);
}

cJSON *phrase_list(const char *text)
{
    bool bulleted = false;
    for (const char *line = text; line && !bulleted; line = strchr(line, '\n'))
        bulleted = after_bullet(line += *line == '\n');

    cJSON *rules = json_array();
    AUTO_BUF struct buf item = {0};
    bool is_rule = false;
    for (size_t length; *text; text += length + (text[length] == '\n')) {
        length = strcspn(text, "\n");
        AUTO_FREE char *whole = xstrndup(text, length);
        const char *bullet = after_bullet(whole);
        size_t hashes = strspn(whole, "#");
        bool heading = hashes && whole[hashes] == ' ';
        AUTO_FREE char *words = text_trimmed(bullet ? bullet : heading ? whole + hashes : whole);
        bool explains = !strncasecmp(words, "why:", 4) || !strncasecmp(words, "because ", 8);
        if (!explains && (bullet || heading || !*words || !bulleted || !item.length)) {
            add_item(rules, &item, is_rule);
            is_rule = bullet || (!bulleted && !heading);
        }
        if (*words)
            buf_join(&item, " ", words);
        if (heading)
            add_item(rules, &item, false);
    }
    add_item(rules, &item, is_rule);
    return rules;
}
