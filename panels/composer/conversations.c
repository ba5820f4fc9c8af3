#include "panels/composer/conversations.h"

#include "core/chat/archive.h"
#include "core/store/sweep.h"
#include "panels/common/marks.h"
#include "panels/composer/composer.h"
#include "panels/composer/export.h"
#include "panels/composer/input.h"
#include "panels/projects/coding.h"
#include "tui/shell/dialog.h"
#include "tui/shell/shell.h"

enum { PAGE = 200, PERSONA_COLUMNS = 12 };

struct conversations {
    cJSON *listed;
    bool all_listed;
    struct search search;
    struct timer searching;
    struct editor query;
    bool typing;
    struct list list;
};

static bool has_query(struct panel *panel)
{
    return ((struct conversations *)panel->state)->search.words.count;
}

static const cJSON *entries(struct panel *panel)
{
    const struct conversations *view = panel->state;
    return has_query(panel) ? view->search.hits : view->listed;
}

static const cJSON *chosen(struct panel *panel)
{
    return cJSON_GetArrayItem(entries(panel),
                              (int)((struct conversations *)panel->state)->list.cursor);
}

static int64_t *chosen_id(struct panel *panel)
{
    int64_t *id = xmalloc(sizeof *id);
    *id = json_long(chosen(panel), "id", 0);
    return id;
}

static void list_more(struct conversations *view)
{
    AUTO_JSON cJSON *more = archive_list(json_count(view->listed), PAGE);
    view->all_listed = json_count(more) < PAGE;
    while (more->child)
        json_push(view->listed, cJSON_DetachItemViaPointer(more, more->child));
}

static void search_on(void *context)
{
    struct conversations *view = context;
    if (search_step(&view->search))
        timer_start(&view->searching, 0, search_on, view);
    shell_redraw_soon();
}

static void query_edited(struct panel *panel)
{
    struct conversations *view = panel->state;
    timer_stop(&view->searching);
    search_free(&view->search);
    view->search = search_start(editor_text(&view->query));
    view->list = (struct list){0};
    search_on(view);
}

static void reload(struct panel *panel, const void *argument)
{
    struct conversations *view = panel ? panel->state : NULL;
    if (!view)
        return;
    view->query.placeholder = "words that the message holds";
    cJSON_Delete(view->listed);
    view->listed = json_array();
    list_more(view);
    if (has_query(panel))
        query_edited(panel);
}

void conversations_reload(void)
{
    reload(shell_find(&conversations_panel), NULL);
}

static const char *nothing_chosen(struct panel *panel)
{
    return chosen(panel) ? NULL : "There is no conversation here";
}

/* The message's position. During a turn the branch cannot change, and it may be past the end. */
static size_t visit(struct chat *chat, int64_t message)
{
    if (!chat->turn) {
        size_t position = conversation_visit(chat->conversation, message);
        chat->rewriting = 0;
        chat_rewritten(chat);
        return position;
    }
    for (size_t at = chat->conversation->length; at--;)
        if (conversation_at(chat->conversation, at)->id == message)
            return at;
    shell_toast(TOAST_INFO, "That is on another branch, and this one is still answering");
    return SIZE_MAX;
}

static void resume(struct panel *panel, int unused)
{
    AUTO_FREE char *query = xstrdup(editor_text(&((struct conversations *)panel->state)->query));
    int64_t hit = json_long(chosen(panel), "message", 0);
    struct error err;
    struct chat *chat = chat_resume(json_long(chosen(panel), "id", 0), &err);
    if (!chat) {
        shell_toast(TOAST_ERROR, "%s", err.text);
        return;
    }
    shell_close(panel);
    shell_open(&composer_panel, NULL, true);
    size_t position = hit ? visit(chat, hit) : SIZE_MAX;
    if (position >= chat->conversation->length)
        return;
    AUTO_FREE char *text = message_text(conversation_at(chat->conversation, position));
    composer_show(position, search_locate(text, query));
}

static bool renamed(void *context, const char *answer, struct error *err)
{
    int64_t id = *(int64_t *)context;
    AUTO_FREE char *title = answer ? text_trimmed(answer) : NULL;
    if (title && !*title)
        return fail(err, "a title cannot be empty");
    if (title && !archive_rename(id, title, err))
        return false;
    if (title && chat_find(id))
        xreplace(&chat_find(id)->conversation->title, title);
    conversations_reload();
    free(context);
    return true;
}

static void rename_chosen(struct panel *panel, int unused)
{
    dialog_prompt(&(struct prompt_dialog){"Rename the conversation", NULL,
                                          json_text(chosen(panel), "title"), "title", renamed,
                                          chosen_id(panel)});
}

static void swept(void *context, const char *problem)
{
    if (problem)
        shell_toast(TOAST_ERROR, "Deleted, but traces may remain in the store's files: %s",
                    problem);
}

static void close_chat(int64_t id)
{
    coding_cancel(id);
    struct chat *chat = chat_find(id);
    if (chat && chat == chat_current())
        chat_begin(chat_persona(chat), CONVERSATION_CHAT);
    if (chat)
        chat_close(chat);
}

static void deleted(int64_t id, const char *failure)
{
    /* It may have been opened again meanwhile. */
    close_chat(id);
    if (failure)
        shell_toast(TOAST_ERROR, "%s", failure);
    input_forget();
    conversations_reload();
    shell_redraw_soon();
}

static void delete_if_sure(void *context, int option)
{
    AUTO_FREE int64_t *id = context;
    if (option != 1)
        return;
    close_chat(*id);
    archive_delete(*id, deleted, swept);
}

static void delete_chosen(struct panel *panel, int unused)
{
    AUTO_FREE char *text =
        xformat("“%s” and all of its branches will be erased. This cannot be undone.%s",
                json_text(chosen(panel), "title"),
                archive_has_edits(json_long(chosen(panel), "id", 0))
                    ? " Its edits to files stay, and undo will no longer cover them."
                    : "");
    dialog_choose(&(struct choice_dialog){"Delete the conversation?", text,
                                          .options = {{"n", "Keep it"}, {"y", "Delete it"}},
                                          .done = delete_if_sure, .context = chosen_id(panel)});
}

static void export_chosen(struct panel *panel, int unused)
{
    export_conversation(json_long(chosen(panel), "id", 0));
}

static bool is_typing(struct panel *panel)
{
    return ((struct conversations *)panel->state)->typing;
}

static void set_typing(struct panel *panel, int on)
{
    struct conversations *view = panel->state;
    view->typing = on;
    if (on)
        return;
    editor_set(&view->query, "");
    query_edited(panel);
}

static const struct command commands[] = {
    {"conversations.resume", "enter", "Resume it, at the hit if there is one", resume, "open",
     .why_not = nothing_chosen, .unlisted = true},
    {"conversations.stop", "esc", "Stop searching", set_typing, "back", false, .when = is_typing,
     .unlisted = true},
    {"conversations.search", "/", "Search every message", set_typing, "search", true},
    {"conversations.rename", "r", "Rename the conversation", rename_chosen, "rename",
     .why_not = nothing_chosen},
    {"conversations.export", ">", "Export as Markdown or JSON", export_chosen, "export",
     .why_not = nothing_chosen},
    {"conversations.delete", "x", "Delete the conversation", delete_chosen, "delete",
     .why_not = nothing_chosen},
    {0},
};

static void draw_entry(void *context, size_t index, struct pen *pen)
{
    const cJSON *entry = cJSON_GetArrayItem(context, (int)index);
    const struct chat *chat = chat_find(json_long(entry, "id", 0));
    const char *excerpt = json_text(entry, "excerpt");
    marks_put_time(pen, json_long(entry, "time", 0));
    if (!excerpt)
        pen_right(pen, chat && chat_busy(chat) ? STYLE_ACCENT : STYLE_MUTED, "%s%s tok ",
                  chat && chat_busy(chat) ? "busy · " : "",
                  marks_count(json_long(entry, "tokens", 0)));
    pen_format(pen, STYLE_ASSISTANT, "%s ", json_text(entry, "persona"));
    pen_to(pen, PERSONA_COLUMNS);
    pen_put(pen, STYLE_ACCENT, json_true(entry, "tries") ? "tries: " : "");
    const char *title = json_text(entry, "title");
    pen_add(pen, excerpt ? STYLE_MUTED : STYLE_TEXT, title,
            text_fit(title, excerpt ? 20 : SIZE_MAX));
    if (excerpt)
        pen_format(pen, STYLE_TEXT, "  %s", excerpt);
}

static void conversations_draw(struct panel *panel, struct canvas canvas)
{
    struct conversations *view = panel->state;
    size_t count = json_count(entries(panel));
    if (view->typing) {
        editor_draw_filter(&view->query, canvas_take_top(&canvas, 1), panel->focused);
        frame_divide(&panel->frame, 1);
        canvas_take_top(&canvas, 1);
    }
    if (has_query(panel))
        styled_format(&panel->frame.status, STYLE_MUTED, "%s%zu hit%s%s",
                      count >= SEARCH_HITS ? "the latest " : "", count, plural(count),
                      view->searching.armed ? ", searching…" : "");
    if (!count && !view->searching.armed)
        pen_line(canvas, 0, STYLE_MUTED, "%s",
                 has_query(panel) ? "No message holds all of those words."
                                  : keys_in("None yet. {hud.composer} goes to the composer, and "
                                            "each chat is kept here."));
    panel->frame.scroll =
        list_draw(&view->list, count, canvas, panel->focused, draw_entry, (void *)entries(panel));
}

static bool conversations_key(struct panel *panel, int key)
{
    struct conversations *view = panel->state;
    bool moved = list_key(&view->list, json_count(entries(panel)), key);
    if (!view->all_listed && view->list.cursor + PAGE / 2 > json_count(view->listed))
        list_more(view);
    return moved;
}

static struct editor *conversations_editor(struct panel *panel)
{
    return is_typing(panel) ? &((struct conversations *)panel->state)->query : NULL;
}

static void conversations_close(struct panel *panel)
{
    struct conversations *view = panel->state;
    timer_stop(&view->searching);
    search_free(&view->search);
    editor_free(&view->query);
    cJSON_Delete(view->listed);
}

const struct panel_ops conversations_panel = {
    .name = "conversations",
    .title = "Conversations",
    .placement = PLACE_COVER,
    .state_size = sizeof(struct conversations),
    .commands = commands,
    .open = reload,
    .reopen = reload,
    .close = conversations_close,
    .draw = conversations_draw,
    .editor = conversations_editor,
    .edited = query_edited,
    .key = conversations_key,
};
