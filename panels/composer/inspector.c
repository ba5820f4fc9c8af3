#include "panels/composer/inspector.h"

#include "capabilities/scopes.h"
#include "capabilities/selection.h"
#include "core/chat/attach.h"
#include "core/chat/route.h"
#include "core/loop/worker.h"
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
enum { STAMP_PARTS = 9 };

struct inspector {
    size_t position; /* of the reply, or NEXT_TURN */
    bool raw;
    struct pager pager;
    struct list list; /* over the pager's rows */
    struct origins origins;
    long tokens, context;
    bool fresh;
    int width;
    unsigned long stamp[STAMP_PARTS];
    struct writing *writing; /* while the worker has the text */
    struct timer loading;
};

/* The part of the text that grows with the conversation. */
struct writing {
    struct inspector *inspector; /* NULL once that has closed */
    struct endpoint *endpoint;
    struct request request;
    long tokens;
    bool raw;
    int width;
    struct pager pager;
};

static bool is_reply(const struct chat *chat, size_t position)
{
    return position < chat->conversation->length &&
           conversation_at(chat->conversation, position)->role == ROLE_ASSISTANT;
}

/* The last message, if it is what the operator has typed and names large files. */
static struct message *unread_in(const struct request *request)
{
    struct message *last =
        request->message_count ? request->messages[request->message_count - 1] : NULL;
    return last && attach_has_unread(last) ? last : NULL;
}

/* A message that could not be sent is left out. */
static void read_attachments(struct writing *writing, struct message *typed)
{
    writing->tokens -= message_tokens(typed);
    if (attach_read_rest(typed, NULL)) {
        writing->tokens += message_tokens(typed);
    } else {
        message_free(typed);
        writing->request.message_count--;
    }
}

static void write_out(void *context)
{
    struct writing *writing = context;
    struct message *typed = unread_in(&writing->request);
    if (typed)
        read_attachments(writing, typed);
    (writing->raw ? request_text_body : request_text_messages)(
        &writing->pager.content, writing->endpoint, &writing->request);
    request_free(&writing->request);
    pager_height(&writing->pager, writing->width);
}

static void written(void *context)
{
    AUTO_FREE struct writing *writing = context;
    endpoint_free(writing->endpoint);
    if (!writing->inspector) {
        pager_free(&writing->pager);
        return;
    }
    writing->inspector->pager = writing->pager;
    writing->inspector->tokens = writing->tokens;
    writing->inspector->writing = NULL;
}

static void written_later(void *context)
{
    written(context);
    shell_redraw_soon();
}

static void write_prompt(struct inspector *inspector, const struct prompt *prompt,
                         struct doc *persona)
{
    inspector->context = prompt->model.context;
    if (!inspector->raw)
        request_text_head(&inspector->pager.content, &inspector->origins, prompt, persona);
    struct request request = prompt_request(prompt);
    struct writing *writing = inspector->writing = xmalloc(sizeof *writing);
    *writing = (struct writing){inspector,
                                endpoint_copy(prompt->endpoint),
                                request_copy(&request),
                                prompt_tokens(prompt),
                                inspector->raw,
                                inspector->width,
                                inspector->pager};
    inspector->pager = (struct pager){0};
    if (request_is_heavy(&request) || unread_in(&request)) {
        worker_run(write_out, written_later, writing);
    } else {
        write_out(writing);
        written(writing);
    }
}

static void write_past(struct inspector *inspector, struct chat *chat)
{
    struct styled *out = &inspector->pager.content;
    struct error err;
    AUTO_PROMPT struct prompt prompt = {0};
    if (!prompt_past(chat->conversation, inspector->position, &prompt, &err)) {
        styled_format(out, STYLE_WARNING, "It cannot be shown: %s.", err.text);
        return;
    }
    AUTO_JSON cJSON *amendments =
        prompt_amendments(conversation_at(chat->conversation, inspector->position)->request);
    JSON_EACH (text, amendments)
        styled_format(out, STYLE_WARNING, "%s\n", text->valuestring);
    if (prompt.unkept)
        styled_format(out, STYLE_WARNING,
                      "Its client also sent %zu earlier message%s, which levi does not keep.\n",
                      prompt.unkept, plural(prompt.unkept));
    write_prompt(inspector, &prompt, chat_persona(chat));
}

static void write_next(struct inspector *inspector, struct chat *chat, size_t end)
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
        prompt_next(chat->conversation, end, caller.view, caller_toolbox(&caller), route.endpoint);
    struct message *typed = text_blank(input_text()) || completion_is_call(input_text())
                                ? NULL
                                : mentions_compose(input_text(), chat_edited(chat), NULL);
    if (typed)
        VEC_PUSH(prompt.messages, typed);
    write_prompt(inspector, &prompt, chat_persona(chat));
    message_free(typed);
}

static void load_on(void *context)
{
    shell_redraw_now();
}

/* Not while a reply streams or the operator types: a long request would be rebuilt each time. */
static void refresh(struct panel *panel)
{
    struct inspector *inspector = panel->state;
    struct chat *chat = chat_current();
    if (!chat || inspector->writing)
        return;
    const unsigned long stamp[STAMP_PARTS] = {docs_shape() + local_skills_version(),
                                              scopes_version(),
                                              chat->epoch,
                                              chat->conversation->length,
                                              chat->agent.sees_pages,
                                              chat->rewriting,
                                              chat->turn ? 0 : chat->version,
                                              panel->focused ? input_editor()->changes : 0,
                                              (unsigned long)inspector->width};
    if (inspector->fresh && memcmp(inspector->stamp, stamp, sizeof stamp) == 0)
        return;
    pager_free(&inspector->pager);
    origins_free(&inspector->origins);
    inspector->fresh = false;
    size_t end = MIN(inspector->position, chat->conversation->length);
    bool past = is_reply(chat, end);
    if (!past)
        end = chat_edited(chat) ? chat->rewriting - 1 : chat->conversation->length;
    if (conversation_load_more(chat->conversation, end)) {
        timer_start(&inspector->loading, 0, load_on, NULL);
        return;
    }
    inspector->fresh = true;
    memcpy(inspector->stamp, stamp, sizeof stamp);
    if (past) {
        write_past(inspector, chat);
    } else {
        inspector->position = NEXT_TURN;
        write_next(inspector, chat, end);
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
    struct canvas gutter = canvas_take_left(&canvas, 1);
    inspector->width = canvas.width;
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
    if (inspector->writing || !inspector->fresh) {
        pen_line(canvas, 0, STYLE_MUTED,
                 chat_current() ? "Writing out a long request…"
                                : "There is no persona, and so no request.");
        return;
    }
    styled_format(&frame->status, STYLE_MUTED, "about %s%s%s tokens",
                  marks_count(inspector->tokens), inspector->context ? " of " : "",
                  inspector->context ? marks_count(inspector->context) : "");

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
    timer_stop(&inspector->loading);
    if (inspector->writing)
        inspector->writing->inspector = NULL;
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
