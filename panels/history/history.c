#include "panels/history/history.h"

#include "panels/common/marks.h"
#include "panels/common/stage.h"
#include "panels/history/words.h"
#include "tui/shell/shell.h"
#include "tui/widgets/list.h"
#include "tui/widgets/pager.h"

enum { DRAFT = -1, LIST_COLUMNS = 44, LEAST_DIFF_COLUMNS = 60, CHANGES_AT_ONCE = 500 };

struct version {
    long revision;
    cJSON *body;
};

struct history_view {
    struct doc *doc;
    unsigned long version;
    cJSON *entries; /* latest first, after the draft if there is one */
    struct list list;
    long pinned; /* the revision to compare with; 0 for each one's own predecessor */
    struct pager diff;
    bool diff_is_current;
    struct version read[2]; /* the next comparison usually shares one with the last */
    struct changes changes;
    size_t written; /* of those, into the diff */
    struct timer more;
};

static long revision_at(const struct history_view *view, size_t index)
{
    return json_long(cJSON_GetArrayItem(view->entries, (int)index), "revision", 0);
}

/* Borrowed. What was read of the revision `other` stays valid. */
static const cJSON *body_of(struct history_view *view, long revision, long other)
{
    if (revision == DRAFT || revision == view->doc->revision)
        return revision == DRAFT ? draft_body(view->doc) : doc_saved(view->doc);
    if (!revision)
        return NULL;
    for (size_t i = 0; i < COUNT(view->read); i++)
        if (view->read[i].revision == revision)
            return view->read[i].body;
    struct version *spare = &view->read[view->read[0].revision == other];
    cJSON_Delete(spare->body);
    *spare = (struct version){revision, doc_revision(view->doc->id, revision)};
    return spare->body;
}

/* The caller owns it. */
static cJSON *take_body(struct history_view *view, long revision)
{
    struct version *read = &view->read[view->read[1].revision == revision];
    if (read->revision != revision)
        return doc_revision(view->doc->id, revision);
    cJSON *body = read->body;
    *read = (struct version){0};
    view->diff_is_current = false;
    return body;
}

static void forget_bodies(struct history_view *view)
{
    changes_free(&view->changes);
    for (size_t i = 0; i < COUNT(view->read); i++) {
        cJSON_Delete(view->read[i].body);
        view->read[i] = (struct version){0};
    }
}

/* SIZE_MAX when it is not listed. */
static size_t index_of(const struct history_view *view, long revision)
{
    size_t index = 0;
    JSON_EACH (entry, view->entries) {
        if (json_long(entry, "revision", 0) == revision)
            return index;
        index++;
    }
    return SIZE_MAX;
}

static struct history_view *view_of(struct panel *panel)
{
    struct history_view *view = panel->state;
    struct doc *doc = stage_document();
    if (view->doc == doc && (!doc || view->version == doc->version))
        return view;
    long chosen = view->doc == doc ? revision_at(view, view->list.cursor) : 0;
    forget_bodies(view);
    cJSON_Delete(view->entries);
    view->entries = doc ? doc_history(doc) : NULL;
    if (doc && draft_changed(doc)) {
        json_insert(view->entries, 0, json_object());
        json_set_number(view->entries->child, "revision", DRAFT);
    }
    /* A save from elsewhere must not put another revision under the cursor. */
    size_t index = index_of(view, chosen);
    view->list.cursor = index == SIZE_MAX ? 0 : index;
    if (view->doc != doc || index_of(view, view->pinned) == SIZE_MAX)
        view->pinned = 0;
    view->doc = doc;
    view->version = doc ? doc->version : 0;
    view->diff_is_current = false;
    return view;
}

static void put_name(struct styled *out, long revision)
{
    if (revision > 0)
        styled_format(out, STYLE_MUTED, "revision %ld", revision);
    else
        styled_put(out, STYLE_MUTED, revision == DRAFT ? "draft" : "nothing");
}

/* The older comes first, whichever of them is pinned. */
static void find_ends(const struct history_view *view, long ends[2])
{
    long chosen = revision_at(view, view->list.cursor);
    long other = view->pinned && view->pinned != chosen ? view->pinned
                                                        : revision_at(view, view->list.cursor + 1);
    bool backwards = other == DRAFT || (chosen != DRAFT && other > chosen);
    ends[backwards] = other;
    ends[!backwards] = chosen;
}

static void pin(struct panel *panel, int unused)
{
    struct history_view *view = view_of(panel);
    long chosen = revision_at(view, view->list.cursor);
    view->pinned = view->pinned == chosen ? 0 : chosen;
    view->diff_is_current = false;
}

static const char *cannot_restore(struct panel *panel)
{
    const struct history_view *view = view_of(panel);
    return revision_at(view, view->list.cursor) > 0 ? NULL : "Choose a saved revision";
}

static void restore(struct panel *panel, int unused)
{
    struct history_view *view = view_of(panel);
    long revision = revision_at(view, view->list.cursor);
    struct error err;
    cJSON *body = take_body(view, revision);
    if (!(body ? draft_restore(view->doc, body, &err)
               : fail(&err, "there is no revision %ld", revision))) {
        shell_toast(TOAST_ERROR, "Not restored: %s", err.text);
        return;
    }
    if (draft_changed(view->doc))
        shell_toast(TOAST_OK, "Revision %ld is now the draft; %s", revision,
                    keys_in("{^hud.save} saves it, and {hud.undo} undoes"));
    else
        shell_toast(TOAST_INFO, "Revision %ld is what is saved now", revision);
    shell_close(panel);
}

static const struct command commands[] = {
    {"history.move", "j k down up", "Choose a revision", .hint = "revision", .label = "↑↓",
     .unlisted = true},
    {"history.pin", "space", "Pin it, to compare the others with it", pin, "pin"},
    {"history.restore", "enter", "Restore it into the draft", restore, "restore",
     .why_not = cannot_restore},
    {"history.scroll", "pagedown pageup", "Scroll the diff", .hint = "scroll", .label = "PgDn",
     .unlisted = true},
    {0},
};

static bool history_key(struct panel *panel, int key)
{
    struct history_view *view = view_of(panel);
    if (key == KEY_PAGE_UP || key == KEY_PAGE_DOWN)
        return pager_key(&view->diff, key);
    bool moved = list_key(&view->list, json_count(view->entries), key);
    view->diff_is_current = view->diff_is_current && !moved;
    return moved;
}

static void draw_entry(void *context, size_t index, struct pen *pen)
{
    const struct history_view *view = context;
    const cJSON *entry = cJSON_GetArrayItem(view->entries, (int)index);
    long revision = json_long(entry, "revision", 0);
    const char *author = json_text_or(entry, "author", "");
    if (revision == DRAFT) {
        pen_put(pen, STYLE_DRAFT, "  ● draft");
    } else {
        marks_put_time(pen, json_long(entry, "time", 0));
        pen_format(pen, STYLE_MUTED, "%3ld ", revision);
        pen_put(pen, text_starts(author, "agent ") ? STYLE_AGENT : STYLE_TEXT, author);
    }
    if (revision == view->pinned)
        pen_put(pen, STYLE_ACCENT, " · pinned");
}

/* Beside the diff where there is room, and otherwise above it. */
static struct canvas take_list(struct panel *panel, struct canvas *canvas, int entries)
{
    if (canvas->width >= LIST_COLUMNS + LEAST_DIFF_COLUMNS) {
        struct canvas list = canvas_take_left(canvas, LIST_COLUMNS);
        marks_divide(canvas);
        return list;
    }
    struct canvas list = canvas_take_top(canvas, MAX(MIN(entries, canvas->height / 3), 1));
    canvas_take_top(canvas, 1);
    frame_divide(&panel->frame, list.height);
    return list;
}

static void compare_ends(struct history_view *view, const long ends[2])
{
    changes_free(&view->changes);
    const cJSON *before = body_of(view, ends[0], ends[1]), *after = body_of(view, ends[1], ends[0]);
    view->changes = changes_between(view->doc->type, before, after);
    view->written = 0;
    pager_free(&view->diff);
    if (!view->changes.count)
        styled_put(&view->diff.content, STYLE_MUTED,
                   before ? "These two are the same." : "It began with only its name.");
    view->diff_is_current = true;
}

static void draw_again(void *context)
{
    shell_redraw_soon();
}

/* A long diff grows over several frames. */
static void write_changes(struct history_view *view)
{
    size_t end = MIN(view->written + CHANGES_AT_ONCE, view->changes.count);
    for (; view->written < end; view->written++)
        words_put_change(&view->diff.content, &view->changes.at[view->written], false);
    if (end < view->changes.count)
        timer_start(&view->more, 0, draw_again, NULL);
}

static void history_draw(struct panel *panel, struct canvas canvas)
{
    struct history_view *view = view_of(panel);
    size_t count = json_count(view->entries);
    styled_put(&panel->frame.title, STYLE_STRONG, "History");
    if (!count) {
        pen_paragraph(canvas, STYLE_MUTED, "There is no document on stage.");
        return;
    }
    styled_format(&panel->frame.title, STYLE_MUTED, " · %s", marks_name(view->doc));
    list_draw(&view->list, count, take_list(panel, &canvas, (int)count), panel->focused, draw_entry,
              view);
    long ends[2];
    find_ends(view, ends);
    put_name(&panel->frame.status, ends[0]);
    styled_put(&panel->frame.status, STYLE_MUTED, " → ");
    put_name(&panel->frame.status, ends[1]);
    if (!view->diff_is_current)
        compare_ends(view, ends);
    write_changes(view);
    panel->frame.scroll = pager_draw(&view->diff, canvas);
}

static void history_close(struct panel *panel)
{
    struct history_view *view = panel->state;
    timer_stop(&view->more);
    forget_bodies(view);
    cJSON_Delete(view->entries);
    pager_free(&view->diff);
}

const struct panel_ops history_panel = {
    .name = "history",
    .title = "History",
    .placement = PLACE_COVER,
    .state_size = sizeof(struct history_view),
    .commands = commands,
    .draw = history_draw,
    .key = history_key,
    .close = history_close,
};
