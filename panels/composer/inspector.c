#include "panels/composer/inspector.h"

#include "capabilities/scopes.h"
#include "capabilities/selection.h"
#include "core/chat/route.h"
#include "core/skills/local.h"
#include "panels/common/dial.h"
#include "panels/common/marks.h"
#include "panels/common/stage.h"
#include "panels/composer/chat.h"
#include "panels/composer/completion.h"
#include "panels/composer/input.h"
#include "panels/composer/mentions.h"
#include "panels/composer/request_text.h"
#include "panels/deck/deck.h"
#include "tui/widgets/list.h"

#define NEXT_TURN SIZE_MAX
enum { STAMP_PARTS = 8 };

struct inspector {
    size_t position; /* of the reply, or NEXT_TURN */
    bool raw;
    struct pager pager;
    struct list list; /* over the pager's rows */
    struct origins origins;
    long tokens, context;
    bool fresh;
    unsigned long stamp[STAMP_PARTS];
};

static bool is_reply(const struct chat *chat, size_t position)
{
    return position < chat->conversation->length &&
           conversation_at(chat->conversation, position)->role == ROLE_ASSISTANT;
}

static void write_prompt(struct inspector *inspector, const struct prompt *prompt,
                         struct doc *persona)
{
    inspector->tokens = prompt_tokens(prompt);
    inspector->context = prompt->context;
    if (inspector->raw)
        request_text_body(&inspector->pager.content, prompt);
    else
        request_text_parts(&inspector->pager.content, &inspector->origins, prompt, persona);
}

static void write_next(struct inspector *inspector, struct chat *chat)
{
    AUTO_ROUTE struct route route = route_of_persona(chat_persona(chat), chat->agent.view);
    if (!route.endpoint) {
        styled_format(&inspector->pager.content, STYLE_WARNING, "Shown as for echo, since %s.\n",
                      route.problem.text);
        route = route_of_provider("echo");
    }
    if (!route.endpoint)
        return;
    if (!route.endpoint->model)
        xreplace(&route.endpoint->model, "(the first in the server's list)");
    struct caller caller = chat->agent;
    AUTO_PROMPT struct prompt prompt =
        prompt_next(chat->conversation, caller.view, caller_toolbox(&caller), route.endpoint);
    const struct message *edited = chat_edited(chat);
    for (size_t i = 0; i < prompt.messages.count; i++) {
        if (prompt.messages.at[i] == edited) {
            prompt.messages.count = i;
            prompt.counted = 0;
        }
    }
    struct message *typed = text_blank(input_text()) || completion_is_call(input_text())
                                ? NULL
                                : mentions_compose(input_text(), edited, NULL);
    if (typed)
        VEC_PUSH(prompt.messages, typed);
    write_prompt(inspector, &prompt, chat_persona(chat));
    message_free(typed);
}

/* Not while a reply streams or the operator types: a long request would be rebuilt each time. */
static void refresh(struct panel *panel)
{
    struct inspector *inspector = panel->state;
    struct chat *chat = chat_current();
    if (!chat)
        return;
    const unsigned long stamp[STAMP_PARTS] = {docs_shape() + local_skills_version(),
                                              scopes_version(),
                                              chat->epoch,
                                              chat->conversation->length,
                                              chat->agent.sees_pages,
                                              chat->rewriting,
                                              chat->turn ? 0 : chat->version,
                                              panel->focused ? input_editor()->changes : 0};
    if (inspector->fresh && memcmp(inspector->stamp, stamp, sizeof stamp) == 0)
        return;
    inspector->fresh = true;
    memcpy(inspector->stamp, stamp, sizeof stamp);
    styled_cut(&inspector->pager.content, 0);
    origins_free(&inspector->origins);
    struct error err;
    AUTO_PROMPT struct prompt prompt = {0};
    if (!is_reply(chat, inspector->position)) {
        inspector->position = NEXT_TURN;
        write_next(inspector, chat);
    } else if (prompt_past(chat->conversation, inspector->position, &prompt, &err)) {
        write_prompt(inspector, &prompt, chat_persona(chat));
    } else {
        styled_put(&inspector->pager.content, STYLE_DANGER, err.text);
    }
}

static const struct origin *origin_under_cursor(struct panel *panel)
{
    const struct inspector *inspector = panel->state;
    if (inspector->list.cursor >= inspector->pager.rows.count)
        return NULL;
    size_t at = inspector->pager.rows.at[inspector->list.cursor].start;
    VEC_EACH (origin, inspector->origins)
        if (origin->start <= at && at < origin->end && doc_exists(origin->doc))
            return origin;
    return NULL;
}

static const char *no_origin(struct panel *panel)
{
    return origin_under_cursor(panel) ? NULL : "This line comes from no field that can be edited";
}

static void jump(struct panel *panel, int unused)
{
    struct doc *doc = origin_under_cursor(panel)->doc;
    AUTO_FREE char *path = xstrdup(origin_under_cursor(panel)->path);
    shell_close(panel);
    stage_show(doc, true);
    const char *rule = span_rule(&(struct span){.doc = doc, .path = path});
    if (rule)
        selection_set_rule(rule);
    else if (doc->type == persona_type)
        dials_open_field(path);
    else if (doc->type == project_type && text_same(path, "memory"))
        text_dial_open_for(&project_type, path, "MEMORY");
    else if (doc->type == project_type)
        shell_toast(TOAST_INFO, "That comes from %s in the project's folder", path);
}

static void step(struct panel *panel, int by)
{
    struct inspector *inspector = panel->state;
    const struct chat *chat = chat_current();
    if (!chat)
        return;
    size_t length = chat->conversation->length, at = MIN(inspector->position, length);
    do
        at += (size_t)by;
    while (at < length && !is_reply(chat, at));
    if (at < length || by > 0)
        inspector->position = at;
    inspector->fresh = false;
}

static void toggle_raw(struct panel *panel, int unused)
{
    struct inspector *inspector = panel->state;
    inspector->raw = !inspector->raw;
    inspector->fresh = false;
    inspector->list = (struct list){0};
}

static bool shows_next(struct panel *panel)
{
    return chat_current() && !chat_project(chat_current()) &&
           ((struct inspector *)panel->state)->position == NEXT_TURN;
}

static void toggle_shipped(struct panel *panel, int unused)
{
    chat_current()->agent.sees_pages = !chat_current()->agent.sees_pages;
}

static const struct command commands[] = {
    {"inspector.jump", "enter", "Go to the field or rule behind this line", jump, "source",
     .why_not = no_origin},
    {"inspector.raw", "v", "Switch between the parts and the JSON body", toggle_raw, "JSON"},
    {"inspector.shipped", "alt+a", "As shipped, or with the panels' tools", toggle_shipped,
     "as shipped", .when = shows_next},
    {"inspector.earlier", "h left", "Earlier request", step, "request", -1, "←→"},
    {"inspector.later", "l right", "Later request", step, .value = 1},
    {0},
};

static bool inspector_key(struct panel *panel, int key)
{
    struct inspector *inspector = panel->state;
    return list_key(&inspector->list, inspector->pager.rows.count, key);
}

static void inspector_draw(struct panel *panel, struct canvas canvas)
{
    struct inspector *inspector = panel->state;
    refresh(panel);
    struct frame *frame = &panel->frame;
    styled_put(&frame->title, STYLE_STRONG, "Inspector");
    if (inspector->position != NEXT_TURN)
        styled_format(&frame->title, STYLE_MUTED, " · sent for message %zu",
                      inspector->position + 1);
    else if (chat_current() && chat_project(chat_current()))
        styled_format(&frame->title, STYLE_MUTED, " · next run in %s",
                      chat_project(chat_current())->name);
    else
        styled_format(&frame->title, STYLE_MUTED, " · next turn%s",
                      chat_current() && !chat_current()->agent.sees_pages ? ", as shipped" : "");
    styled_format(&frame->status, STYLE_MUTED, "about %s%s%s tokens",
                  marks_count(inspector->tokens), inspector->context ? " of " : "",
                  inspector->context ? marks_count(inspector->context) : "");

    struct canvas gutter = canvas_take_left(&canvas, 1);
    size_t rows = (size_t)pager_height(&inspector->pager, canvas.width);
    frame->scroll = list_scroll(&inspector->list, rows, canvas.height);
    inspector->pager.top = frame->scroll.first;
    pager_draw(&inspector->pager, canvas);
    canvas_put(gutter, 0, (int)(inspector->list.cursor - frame->scroll.first), STYLE_FOCUS, U'▸');
}

static void inspector_show(struct panel *panel, const void *position)
{
    struct inspector *inspector = panel->state;
    inspector->position = *(const size_t *)position;
    inspector->fresh = false;
}

static void inspector_close(struct panel *panel)
{
    struct inspector *inspector = panel->state;
    pager_free(&inspector->pager);
    origins_free(&inspector->origins);
}

const struct panel_ops inspector_panel = {
    .name = "inspector",
    .title = "Inspector",
    .placement = PLACE_COVER,
    .state_size = sizeof(struct inspector),
    .commands = commands,
    .open = inspector_show,
    .reopen = inspector_show,
    .close = inspector_close,
    .draw = inspector_draw,
    .key = inspector_key,
};

void inspector_open(size_t position)
{
    shell_open(&inspector_panel, &position, true);
}
