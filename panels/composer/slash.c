#include "panels/composer/slash.h"

#include "capabilities/policy.h"
#include "tui/text/fuzzy.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"

struct matches {
    struct match {
        const struct tool *tool;
        int score;
        uint64_t hits;
    } * at;
    size_t count, room;
};

bool slash_is_call(const char *text)
{
    size_t length = *text == '/' ? strspn(text + 1, NAME_CHARACTERS) : 0;
    return length && strchr(" \t\n{", text[1 + length]);
}

static int by_score(const void *a, const void *b)
{
    const struct match *x = a, *y = b;
    return x->score != y->score ? y->score - x->score : (int)(x->tool - y->tool);
}

static struct matches find_matches(const struct editor *input)
{
    struct matches matches = {0};
    const char *text = editor_text(input);
    if (*text != '/' || text[1 + strspn(text + 1, NAME_CHARACTERS)])
        return matches;
    struct caller by_hand = {.sees_pages = true};
    AUTO_POLICY struct policy policy = policy_of(&by_hand);
    struct tools tools = tools_all();
    VEC_EACH (tool, tools) {
        struct match match = {tool};
        match.score = fuzzy_score(text + 1, tool->name, &match.hits);
        if (match.score >= 0 && policy_allows(&policy, tool, NULL))
            VEC_PUSH(matches, match);
    }
    if (matches.count)
        qsort(matches.at, matches.count, VEC_SIZE(matches), by_score);
    return matches;
}

size_t slash_count(const struct editor *input)
{
    struct matches matches = find_matches(input);
    free(matches.at);
    return matches.count;
}

bool slash_is_whole(const struct editor *input)
{
    return *editor_text(input) == '/' && tool_find(editor_text(input) + 1, NULL);
}

void slash_complete(struct editor *input, const struct list *list)
{
    struct matches matches = find_matches(input);
    if (!matches.at)
        return;
    const struct tool *tool = matches.at[MIN(list->cursor, matches.count - 1)].tool;
    VEC_FREE(matches);
    AUTO_BUF struct buf line = {0};
    size_t cursor = 0;
    buf_format(&line, "/%s ", tool->name);
    JSON_EACH (name, json_get(tool->parameters, "required")) {
        const cJSON *schema = json_get(json_get(tool->parameters, "properties"), name->valuestring);
        const char *type = json_text_or(schema, "type", "string");
        const char *blank = text_same(type, "string")  ? "\"\""
                            : text_same(type, "array") ? "[]"
                                                       : "";
        buf_format(&line, "%s\"%s\": %s", cursor ? ", " : "{", name->valuestring, blank);
        cursor = cursor ? cursor : line.length - (*blank != '\0');
    }
    buf_put(&line, cursor ? "}" : "");
    editor_set(input, line.data);
    editor_move(input, cursor ? cursor : line.length);
}

static void draw_match(void *context, size_t index, struct pen *pen)
{
    const struct match *match = &((const struct matches *)context)->at[index];
    pen_matched(pen, STYLE_TEXT, match->tool->name, match->hits);
    pen_to(pen, 26);
    pen_put(pen, STYLE_MUTED, match->tool->description);
}

void slash_draw(const struct editor *input, struct list *list, struct canvas canvas)
{
    struct matches matches = find_matches(input);
    list_draw(list, matches.count, canvas, true, draw_match, &matches);
    VEC_FREE(matches);
}
