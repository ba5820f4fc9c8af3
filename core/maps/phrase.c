#include "core/maps/phrase.h"

#include <strings.h>

#include "core/base/text.h"
#include "core/maps/room.h"

#define EMPHASIS "*_"

/* Longer openings come before those that they start with. */
static const struct opening {
    const char *words, *kind;
    bool kept; /* the words say more than the kind does */
    bool noun; /* with a capital it starts a sentence, as in "Context switching is slow" */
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
    {"context", "context", .noun = true},
    {"note:", "context"},
};

/* What follows `words` at the start of `line`, if they are whole words there; otherwise NULL. */
static const char *after_words(const char *line, const char *words)
{
    size_t length = strlen(words);
    if (strncasecmp(line, words, length) != 0)
        return NULL;
    const char *end = line + length;
    return end[-1] == ':' || strchr(" :", end[strspn(end, EMPHASIS)]) ? end + (*end == ':') : NULL;
}

/* Emphasis round the opening alone, as in "**Never** push", goes with it. */
static char *without_opening(const char *line, const char **kind)
{
    size_t stars = strspn(line, EMPHASIS);
    for (const struct opening *opening = openings; opening < openings + COUNT(openings);
         opening++) {
        const char *end = after_words(line + stars, opening->words);
        if (!end)
            continue;
        *kind = opening->kind;
        bool capital = line[stars] != opening->words[0] && line[stars + 1] == opening->words[1];
        if (opening->kept || (opening->noun && capital && *end == ' '))
            break;
        size_t closed = MIN(strspn(end, EMPHASIS), stars);
        end += closed;
        return xformat("%.*s%s", (int)(stars - closed), line, end + strspn(end, " :"));
    }
    return xstrdup(line);
}

const char *phrase_find_because(const char *text, const char **reason)
{
    static const char *const joints[] = {" because ", " why: ", " reason: "};
    char quote = '\0';
    for (const char *at = text; *at; at++) {
        quote = text_open_quote(at, quote);
        for (size_t i = 0; !quote && *at == ' ' && i < COUNT(joints); i++) {
            if (strncasecmp(at, joints[i], strlen(joints[i])) == 0) {
                *reason = at + strlen(joints[i]);
                return at;
            }
        }
    }
    return NULL;
}

/* `kind` applies unless the line opens with its own. */
static cJSON *rule_of(const char *line, const char *kind)
{
    AUTO_FREE char *trimmed = text_trimmed(line);
    AUTO_FREE char *rest = without_opening(trimmed, &kind);
    const char *reason = NULL, *because = phrase_find_because(rest, &reason);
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

cJSON *phrase_rule(const char *line)
{
    return rule_of(line, "must");
}

const char *phrase_after_bullet(const char *line)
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
    return phrase_after_bullet(line);
}

const char *phrase_kind_announced(const char *line)
{
    static const char *const endings[][2] = {
        {"never", "never"},     {"never do", "never"},   {"do not", "never"},
        {"must not", "never"},  {"should not", "never"}, {"don't", "never"},
        {"don’t", "never"},     {"don'ts", "never"},     {"don’ts", "never"},
        {"not to do", "never"}, {"avoid", "never"},      {"forbidden", "never"},
        {"prefer", "prefer"},   {"context", "context"},
    };
    size_t length = strlen(line);
    while (length && strchr(EMPHASIS ": ", line[length - 1]))
        length--;
    /* "Do's and don'ts" heads both sorts. */
    if (strstr(line, " and ") || strpbrk(line, "&/"))
        return NULL;
    for (size_t i = 0; i < COUNT(endings); i++) {
        size_t size = strlen(endings[i][0]);
        if (size <= length && !strncasecmp(line + length - size, endings[i][0], size) &&
            (size == length || strchr(EMPHASIS " ", line[length - size - 1])))
            return endings[i][1];
    }
    return NULL;
}

bool phrase_ends_in_colon(const char *line)
{
    const char *colon = strrchr(line, ':');
    return colon && !colon[1 + strspn(colon + 1, EMPHASIS)];
}

struct listing {
    cJSON *rules;
    size_t count;
    struct buf item; /* the bullet, heading or paragraph so far */
    enum { PROSE, HEADING, BULLET } sort;
    ssize_t depth;    /* a bullet's indent; -1 for the others */
    const char *kind; /* announced for the bullets that are deeper than `kind_depth` */
    ssize_t kind_depth;
};

static void end_item(struct listing *list)
{
    const char *item = list->item.data;
    if (!list->item.length)
        return;
    if (list->depth <= list->kind_depth)
        list->kind = NULL;
    /* "No secrets" forbids already, and must not be negated twice. */
    const char *kind = list->kind && !after_words(item, "no") ? list->kind : "must";
    AUTO_JSON cJSON *rule = rule_of(item, kind);
    bool leads = !rule || list->sort == HEADING || phrase_ends_in_colon(item) ||
                 (list->sort == PROSE && *item == '*');
    const char *announced = leads ? phrase_kind_announced(item) : NULL;
    if (announced) {
        list->kind = announced;
        list->kind_depth = list->depth;
    }
    if (rule && list->sort == BULLET && !announced) {
        json_push(list->rules, json_copy(rule));
    } else {
        cJSON *context = json_push(list->rules, json_object());
        json_set_text(context, "kind", "context");
        json_set_text(context, "text", item);
    }
    list->count++;
    buf_cut(&list->item, 0);
}

/* A bullet that opens with "because" is a reason only when it is nested under its rule. */
static bool gives_reason(const struct listing *list, const char *words, ssize_t depth)
{
    return list->item.length &&
           (after_words(words, "why:") || (after_words(words, "because") && depth > list->depth));
}

static void add_line(struct listing *list, const char *line, bool bulleted)
{
    const char *bullet = phrase_after_bullet(line);
    size_t hashes = strspn(line, "#");
    bool heading = hashes && line[hashes] == ' ';
    AUTO_FREE char *words = text_trimmed(bullet ? bullet : heading ? line + hashes : line);
    ssize_t depth = (ssize_t)strspn(line, " \t");
    if (!words[strspn(words, EMPHASIS "-= ")]) {
        end_item(list);
        return;
    }
    if (!gives_reason(list, words, depth) &&
        (bullet || heading || !bulleted || !list->item.length ||
         (!depth && list->sort == BULLET && phrase_ends_in_colon(words)))) {
        end_item(list);
        list->sort = heading                                                 ? HEADING
                     : bullet || (!bulleted && !phrase_ends_in_colon(words)) ? BULLET
                                                                             : PROSE;
        list->depth = list->sort == BULLET ? depth : -1;
    }
    buf_join(&list->item, " ", words);
    if (heading)
        end_item(list);
}

cJSON *phrase_list(const char *text)
{
    bool bulleted = phrase_after_bullet(text);
    for (const char *end = strchr(text, '\n'); end && !bulleted; end = strchr(end + 1, '\n'))
        bulleted = phrase_after_bullet(end + 1);

    struct listing list = {json_array()};
    for (size_t length; *text && room_for("rules", list.count, NULL);
         text += length + (text[length] == '\n')) {
        length = strcspn(text, "\n");
        AUTO_FREE char *line = xstrndup(text, length);
        add_line(&list, line, bulleted);
    }
    end_item(&list);
    buf_free(&list.item);
    return list.rules;
}
