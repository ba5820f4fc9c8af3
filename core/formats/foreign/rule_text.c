#include "core/formats/foreign/rule_text.h"

#include <ctype.h>
#include <strings.h>

#include "core/base/text.h"
#include "core/maps/layout.h"
#include "core/maps/phrase.h"
#include "core/maps/room.h"
#include "core/maps/wording.h"

#define SPACE " \t"

struct block {
    const char *start, *words; /* the mark lies between these */
    const char *end;           /* the start of the line after it */
    bool bullet, literal;
    ptrdiff_t indent;
    long gap; /* blank lines before it */
};

static const char *past_indent(const char *line)
{
    return line + strspn(line, SPACE);
}

static bool is_only(const char *line, const char *characters)
{
    return strchr("\n", line[strspn(line, characters)]);
}

/* A line such as "* * *" is a divider. */
static const char *item_words(const char *line)
{
    const char *words = phrase_after_bullet(line);
    return words && !is_only(words, SPACE "-*") ? words : NULL;
}

static size_t fence_length(const char *at)
{
    size_t length = strspn(at, *at == '~' ? "~" : "`");
    return length >= 3 && (*at == '~' || at[length + strcspn(at + length, "`\n")] != '`') ? length
                                                                                          : 0;
}

static bool is_heading(const char *at)
{
    return *at == '#' && strchr(SPACE "\n", at[strspn(at, "#")]);
}

/* The length of a "Why:" or "- **Reason**:" that opens a line, with the space after it. */
static size_t reason_label(const char *line)
{
    static const char *const labels[] = {"why", "reason", "rationale"};
    const char *at = line + strspn(line, SPACE "-*_");
    for (size_t i = 0; i < COUNT(labels); i++) {
        if (strncasecmp(at, labels[i], strlen(labels[i])) != 0)
            continue;
        const char *colon = at + strlen(labels[i]) + strspn(at + strlen(labels[i]), "*_");
        const char *reason = *colon == ':' ? past_indent(colon + 1 + strspn(colon + 1, "*_")) : "";
        return layout_blank_line(reason) ? 0 : (size_t)(reason - line);
    }
    return 0;
}

static const char *literal_end(const char *words)
{
    size_t length = fence_length(words);
    const char *line = layout_next_line(words);
    if (!length) {
        const char *close = strstr(words, "-->");
        return close ? layout_next_line(close) : words + strlen(words);
    }
    for (; *line; line = layout_next_line(line)) {
        const char *at = past_indent(line);
        if (*at == *words && fence_length(at) >= length && layout_blank_line(at + fence_length(at)))
            return layout_next_line(line);
    }
    return line;
}

static bool continues(const struct block *block, const char *line)
{
    const char *at = past_indent(line), *last = line - 1;
    bool deeper = at - line > block->indent;
    if (layout_blank_line(line) || fence_length(at) || is_heading(at) || text_starts(at, "<!--"))
        return false;
    if (reason_label(line) && (deeper || !item_words(line)))
        return true;
    if (item_words(line) || (*at == '|') != (*block->words == '|'))
        return false;
    if (block->bullet)
        return deeper || islower((unsigned char)*at);
    while (last > block->words && isspace((unsigned char)*last))
        last--;
    /* Many files give one instruction to a line, without bullets. */
    AUTO_FREE char *whole = xstrndup(at, strcspn(at, "\n"));
    return islower((unsigned char)*at) || !((*last == '.' && isupper((unsigned char)*at)) ||
                                            (phrase_ends_in_colon(whole) && strlen(whole) < 20));
}

static struct block block_at(const char *line)
{
    const char *item = item_words(line), *words = item ? item : past_indent(line);
    struct block block = {line,
                          words,
                          layout_next_line(line),
                          item,
                          fence_length(words) || text_starts(words, "<!--"),
                          past_indent(line) - line};
    if (block.literal)
        block.end = literal_end(words);
    else if (item || !is_heading(words))
        while (continues(&block, block.end)) {
            const char *added = block.end;
            block.end = layout_next_line(added);
            if (is_only(added, SPACE "=-"))
                break;
        }
    return block;
}

/* In "Don't skip it just because it is slow", what follows is no reason for the rule. */
static bool is_true_reason(const char *text, const char *joint, const char *reason)
{
    static const char *const spoilers[] = {" just", " only", " simply", " merely", " not", " is"};
    for (size_t i = 0; i < COUNT(spoilers); i++) {
        size_t length = strlen(spoilers[i]);
        if ((size_t)(joint - text) >= length && text_starts(joint - length, spoilers[i]))
            return false;
    }
    int open = 0;
    for (const char *at = text; at < joint; at++)
        open += (*at == '(') - (*at == ')');
    return !open && !text_starts(reason, "of ") && !strstr(reason, ". ") && !strstr(reason, ".\n");
}

static void set_words(cJSON *rule, cJSON *layout, const char *text, bool in_sentence)
{
    const char *joint = strchr(text, '\n'), *reason = NULL;
    while (joint && !reason_label(joint + 1))
        joint = strchr(joint + 1, '\n');
    if (joint)
        reason = joint + 1 + reason_label(joint + 1);
    else if (in_sentence && (joint = phrase_find_because(text, &reason)) &&
             !is_true_reason(text, joint, reason))
        joint = NULL;
    while (joint && joint > text && strchr(" ,;\n", joint[-1]))
        joint--;
    if (!joint || joint == text || text_blank(reason))
        return;
    AUTO_FREE char *before = xstrndup(text, (size_t)(joint - text));
    AUTO_FREE char *between = xstrndup(joint, (size_t)(reason - joint));
    json_set_text(rule, "text", before);
    json_set_text(rule, "why", reason);
    json_set_text(layout, "joint", text_same(between, "\nWhy: ") ? NULL : between);
}

static size_t hang_of(const struct block *block, size_t usual)
{
    size_t hang = usual;
    for (const char *line = block->start; (line = layout_next_line(line)) < block->end;)
        if (!layout_blank_line(line))
            hang = MIN(hang, MIN(strspn(line, " "), LAYOUT_LIMIT));
    return hang;
}

static cJSON *rule_of(const struct block *block, struct leads *leads)
{
    const char *words = block->words, *end = block->end;
    enum rule_kind label = wording_take_label(&words);
    while (end > words + 1 && strchr(SPACE "\n", end[-1]))
        end--;
    AUTO_FREE char *mark = xstrndup(block->start, (size_t)(block->words - block->start));
    AUTO_FREE char *trailing = xstrndup(end, strspn(end, SPACE));
    size_t hang = hang_of(block, text_characters(mark));
    AUTO_FREE char *text = layout_unhung(words, end, hang);

    cJSON *rule = json_object(), *layout = json_set(rule, "layout", json_object());
    json_set_text(rule, "text", text);
    json_set_text(layout, "mark", *mark ? mark : NULL);
    json_set_text(layout, "end", *trailing ? trailing : NULL);
    if (!block->bullet)
        json_set_bool(layout, "prose", true);
    if (label != RULE_KINDS)
        json_set_bool(layout, "label", true);
    if (hang != text_characters(mark))
        json_set_number(layout, "hang", (double)hang);
    if (!block->literal &&
        (block->bullet || label != RULE_KINDS || wording_kind(text) != RULE_KINDS))
        set_words(rule, layout, text, label == RULE_KINDS);
    enum rule_kind implied = wording_next(leads, rule);
    json_set_text(rule, "kind", rule_kind_names[label == RULE_KINDS ? implied : label]);
    return rule;
}

const char *rule_text_split(cJSON *map, const char *text, struct error *err)
{
    /* Judging the words is most of the work, so it waits until there is known to be room. */
    VEC(struct block) blocks = {0};
    for (long gap = 0; *text;) {
        if (layout_blank_line(text)) {
            gap = MIN(gap + 1, LAYOUT_LIMIT);
            text = layout_next_line(text);
            continue;
        }
        if (!room_for("rules", blocks.count + 1, err)) {
            VEC_FREE(blocks);
            return text;
        }
        VEC_PUSH(blocks, block_at(text));
        VEC_LAST(blocks).gap = gap;
        text = VEC_LAST(blocks).end;
        gap = 0;
    }
    struct leads leads = {0};
    const cJSON *previous = NULL;
    VEC_EACH (block, blocks) {
        cJSON *rule = json_push(json_array_at(map, "rules"), rule_of(block, &leads));
        if (previous && block->gap != layout_gap(previous, rule))
            json_set_number(json_get(rule, "layout"), "gap", (double)block->gap);
        previous = rule;
    }
    VEC_FREE(blocks);
    return text;
}

void rule_text_join(struct buf *out, const cJSON *map)
{
    AUTO_GRAPH struct graph graph = graph_of(map);
    AUTO_FREE size_t *order = graph_order(&graph, NULL);
    struct leads leads = {0};
    const cJSON *previous = NULL;
    for (size_t i = 0; i < graph.rules.count; i++) {
        const struct rule *rule = &graph.rules.at[order ? order[i] : i];
        const cJSON *layout = json_get(rule->json, "layout");
        if (json_true(rule->json, "off"))
            continue;
        for (long gap = layout_gap(previous, rule->json); gap > 0; gap--)
            buf_char(out, '\n');
        bool spelt = wording_next(&leads, rule->json) != rule->kind || json_true(layout, "label");
        layout_put(out, rule->json, spelt ? rule_kind_labels[rule->kind] : NULL);
        buf_format(out, "%s\n", json_text_or(layout, "end", ""));
        previous = rule->json;
    }
}
