#include "panels/composer/completion.h"

#include "capabilities/policy.h"
#include "capabilities/scopes.h"
#include "core/base/filepath.h"
#include "panels/common/files.h"
#include "panels/composer/chat.h"
#include "panels/composer/mentions.h"
#include "tui/text/fuzzy.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"
enum { DETAIL_COLUMN = 26 };

bool completion_is_call(const char *text)
{
    size_t length = *text == '/' ? strspn(text + 1, NAME_CHARACTERS) : 0;
    return length && strchr(" \t\n{", text[1 + length]);
}

void completion_clear(struct completion *completion)
{
    VEC_EACH (candidate, completion->candidates)
        free(candidate->label);
    VEC_FREE(completion->candidates);
    *completion = (struct completion){0};
}

static void consider(struct completion *completion, const char *typed, const char *label,
                     const struct tool *tool)
{
    struct candidate candidate = {.is_tool = tool, .order = (int)completion->candidates.count};
    candidate.score = fuzzy_score(typed, label, &candidate.hits);
    if (candidate.score < 0)
        return;
    candidate.label = xstrdup(label);
    VEC_PUSH(completion->candidates, candidate);
    completion->whole = completion->whole || text_same(typed, label);
}

/* A coding chat has its project's tools. */
static struct view view_in_use(void)
{
    return chat_current() ? chat_current()->by_hand.view : VIEW_DRAFTS;
}

static void find_tools(struct completion *completion, const char *typed)
{
    struct caller by_hand = {.view = view_in_use(), .sees_pages = true};
    AUTO_POLICY struct policy policy = policy_of(&by_hand);
    struct tools tools = tools_in(view_in_use());
    /* Among equals, those of the open pages come first. */
    for (int of_pages = 1; of_pages >= 0; of_pages--)
        VEC_EACH (tool, tools)
            if (!!tool->scope == of_pages && policy_allows(&policy, tool, NULL))
                consider(completion, typed, tool->name, tool);
    completion->whole = tools_find_in(view_in_use(), typed, NULL);
}

static void find_files(struct completion *completion, const char *path)
{
    AUTO_FREE char *located = mention_locate(path);
    AUTO_JSON cJSON *names = files_beside(located);
    JSON_EACH (name, names)
        consider(completion, filepath_name(path), name->valuestring, NULL);
}

static int by_score(const void *a, const void *b)
{
    const struct candidate *x = a, *y = b;
    if (x->score != y->score)
        return y->score - x->score;
    return x->is_tool ? x->order - y->order : strcmp(x->label, y->label);
}

void completion_update(struct completion *completion, const struct editor *input)
{
    completion_clear(completion);
    completion->changes = input->changes;
    completion->cursor = input->cursor;
    completion->scopes = scopes_version();
    const char *text = editor_text(input);
    ssize_t mention = mention_at_cursor(input);
    if (*text == '/' && !text[1 + strspn(text + 1, NAME_CHARACTERS)]) {
        find_tools(completion, text + 1);
    } else if (mention >= 0) {
        completion->start = (size_t)mention;
        AUTO_FREE char *path = mention_path(text + mention, input->cursor - completion->start);
        find_files(completion, path);
    }
    VEC_SORT(completion->candidates, by_score);
}

/* NULL for a path, and for a tool that has gone since. */
static const struct tool *tool_of(const struct candidate *candidate)
{
    return candidate->is_tool ? tools_find_in(view_in_use(), candidate->label, NULL) : NULL;
}

static void put_call(struct editor *input, const struct tool *tool)
{
    AUTO_JSON cJSON *parameters = tool_parameters(tool);
    AUTO_BUF struct buf line = {0};
    size_t cursor = 0;
    buf_format(&line, "/%s ", tool->name);
    JSON_EACH (name, json_get(parameters, "required")) {
        if (!cJSON_IsString(name))
            continue;
        const cJSON *schema = json_get(json_get(parameters, "properties"), name->valuestring);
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

static void put_path(struct editor *input, size_t start, const char *name)
{
    const char *text = editor_text(input);
    size_t from = input->cursor;
    while (from > start + 1 && text[from - 1] != '/')
        from--;
    AUTO_BUF struct buf line = {0};
    buf_add(&line, text, from);
    mention_put_path(&line, name);
    size_t cursor = line.length;
    buf_put(&line, text + input->cursor);
    editor_set(input, line.data);
    editor_move(input, cursor);
    mention_note(input, start);
    if (name[strlen(name) - 1] != '/')
        editor_insert(input, " ");
}

void completion_accept(struct completion *completion, struct editor *input)
{
    const struct candidate *chosen = &completion->candidates.at[completion->list.cursor];
    if (tool_of(chosen))
        put_call(input, tool_of(chosen));
    else if (!chosen->is_tool)
        put_path(input, completion->start, chosen->label);
    completion_update(completion, input);
}

static void draw_candidate(void *context, size_t index, struct pen *pen)
{
    const struct candidate *candidate = &((const struct completion *)context)->candidates.at[index];
    pen_matched(pen, STYLE_TEXT, candidate->label, candidate->hits);
    pen_to(pen, MAX(DETAIL_COLUMN, pen->x + 2));
    pen_put(pen, STYLE_MUTED, tool_of(candidate) ? tool_description(tool_of(candidate)) : "");
}

void completion_draw(struct completion *completion, struct canvas canvas)
{
    list_draw(&completion->list, completion->candidates.count, canvas, true, draw_candidate,
              completion);
}
