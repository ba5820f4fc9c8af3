/*
 * A file's own layout has no place for links and tools, so they follow its rules in a section of
 * sentences that a model can read, and so can we. Each names a rule by its first words.
 */
#include "core/base/text.h"
#include "core/formats/foreign/front.h"
#include "core/formats/foreign/rule_text.h"
#include "core/maps/graph.h"
#include "core/maps/layout.h"
#include "core/maps/map.h"
#include "core/maps/room.h"

#define HEADING "\n## How these rules relate\n\n"
#define OPEN "“"
#define CLOSE "”"

enum { LONGEST_LABEL = 48 };

static const char *const link_words[LINK_KINDS][2] = {
    [LINK_BEFORE] = {" comes before ", "."},
    [LINK_REQUIRES] = {" depends on ", ", which must be satisfied first."},
    [LINK_OVERRIDES] = {" overrides ", " where they conflict."},
};
static const struct {
    const char *field, *words;
} lists[] = {{"tools", " uses these tools: "}, {"blocks", " refuses calls to these: "}};

struct labels {
    struct graph graph;
    char **of; /* by position; NULL for a rule that is off */
    struct index positions;
};

static void labels_free(struct labels *labels)
{
    for (size_t i = 0; i < labels->graph.rules.count; i++)
        free(labels->of[i]);
    free(labels->of);
    index_free(&labels->positions);
    graph_free(&labels->graph);
}
#define AUTO_LABELS __attribute__((cleanup(labels_free)))

static char *label_of(const cJSON *rule)
{
    const char *text = json_text_or(rule, "text", ""), *quote = strstr(text, CLOSE);
    size_t whole = MIN(strcspn(text, "\n"), quote ? (size_t)(quote - text) : SIZE_MAX);
    size_t length = MIN(whole, text_fit(text, LONGEST_LABEL));
    for (size_t end = length; length < whole && end; end--) {
        if (text[end] == ' ') {
            length = end;
            break;
        }
    }
    /* Such a rule's text names what is forbidden, which alone would read as an order. */
    const char *kind = text_same(json_text(rule, "kind"), "never") ? "NEVER rule " : "";
    return xformat("%s" OPEN "%.*s%s" CLOSE, kind, (int)length, text, text[length] ? "…" : "");
}

/* Rules that start alike are numbered, in the order of the text. */
static struct labels labels_of(const cJSON *map)
{
    struct labels labels = {graph_of(map)};
    size_t count = labels.graph.rules.count;
    AUTO_FREE size_t *order = graph_order(&labels.graph, NULL);
    AUTO_FREE size_t *repeats = xcalloc(count, sizeof *repeats);
    labels.of = xcalloc(count, sizeof *labels.of);
    for (size_t i = 0; i < count; i++) {
        size_t at = order ? order[i] : i;
        if (json_true(labels.graph.rules.at[at].json, "off"))
            continue;
        AUTO_FREE char *label = label_of(labels.graph.rules.at[at].json);
        ssize_t first = index_find(&labels.positions, label);
        labels.of[at] =
            first < 0 ? xstrdup(label) : xformat("%s(%zu)", label, ++repeats[first] + 1);
        index_add(&labels.positions, labels.of[at], at);
    }
    return labels;
}

static void put_section(struct buf *out, const cJSON *map)
{
    AUTO_LABELS struct labels labels = labels_of(map);
    VEC_EACH (link, labels.graph.links)
        if (labels.of[link->from] && labels.of[link->to])
            buf_format(out, "- %s%s%s%s\n", labels.of[link->from], link_words[link->kind][0],
                       labels.of[link->to], link_words[link->kind][1]);
    for (size_t at = 0; at < labels.graph.rules.count; at++) {
        for (size_t i = 0; labels.of[at] && i < COUNT(lists); i++) {
            AUTO_BUF struct buf names = {0};
            json_join(&names, json_get(labels.graph.rules.at[at].json, lists[i].field), ", ");
            if (names.length)
                buf_format(out, "- %s%s%s\n", labels.of[at], lists[i].words, names.data);
        }
    }
}

bool rule_relations_write(struct buf *text, const cJSON *map)
{
    AUTO_BUF struct buf section = {0};
    put_section(&section, map);
    if (!section.length)
        return true;
    buf_format(text, HEADING "%s", section.data);
    AUTO_JSON cJSON *again = json_object();
    return rule_relations_read(again, text->data);
}

static bool take(const char **at, const char *words)
{
    bool found = text_starts(*at, words);
    *at += found ? strlen(words) : 0;
    return found;
}

static const struct rule *take_rule(const char **at, const struct labels *labels)
{
    const char *end = strstr(*at, CLOSE);
    if (!end)
        return NULL;
    end += strlen(CLOSE);
    end += *end == '(' ? strspn(end, "(0123456789)") : 0;
    AUTO_FREE char *label = xstrndup(*at, (size_t)(end - *at));
    ssize_t position = index_find(&labels->positions, label);
    *at = end;
    return position < 0 ? NULL : &labels->graph.rules.at[position];
}

static bool read_sentence(const char *at, const struct labels *labels, cJSON *links)
{
    const struct rule *from = take(&at, "- ") ? take_rule(&at, labels) : NULL;
    for (size_t i = 0; from && i < COUNT(lists); i++) {
        if (!take(&at, lists[i].words))
            continue;
        AUTO_JSON cJSON *names = json_string(at);
        return front_check_tools(names, NULL) &&
               json_set((cJSON *)from->json, lists[i].field, front_list(names));
    }
    for (size_t kind = 0; from && kind < LINK_KINDS; kind++) {
        if (!take(&at, link_words[kind][0]))
            continue;
        const struct rule *to = take_rule(&at, labels);
        cJSON *link = json_push(links, json_object());
        json_set_text(link, "from", from->id);
        json_set_text(link, "to", to ? to->id : NULL);
        json_set_text(link, "kind", link_kind_names[kind]);
        return to && text_same(at, link_words[kind][1]);
    }
    return false;
}

const char *rule_relations_read(cJSON *map, const char *text)
{
    const char *section = strstr(text, HEADING), *line;
    if (!section)
        return NULL;
    struct error err;
    AUTO_FREE char *rules = xstrndup(text, (size_t)(section - text));
    AUTO_JSON cJSON *read = json_object();
    if (*rule_text_split(read, rules, &err))
        return NULL;
    map_complete(read);
    AUTO_LABELS struct labels labels = labels_of(read);
    size_t count = 0;
    for (line = section + strlen(HEADING); *line; line = layout_next_line(line)) {
        AUTO_FREE char *sentence = xstrndup(line, strcspn(line, "\n"));
        if (!room_for("links", ++count, NULL) ||
            (!text_blank(sentence) &&
             !read_sentence(sentence, &labels, json_array_at(read, "links"))))
            return NULL;
    }
    JSON_EACH (field, read)
        json_set(map, field->string, json_copy(field));
    return line;
}
