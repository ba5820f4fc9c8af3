#include "capabilities/policy.h"
#include "core/docs/path.h"
#include "core/docs/schema.h"
#include "panels/common/dial.h"
#include "panels/common/marks.h"
#include "tui/shell/shell.h"
#include "tui/text/fuzzy.h"

/* The list as it stands. It borrows from the documents and the panel. */
struct sheet {
    struct doc *doc;
    char *path;  /* of the field */
    bool policy; /* the field is {mode, tools}, not a list */
    const cJSON *value, *trusted, *schema;
    struct {
        const struct choice *at;
        size_t count;
    } items;
    int name_width; /* while drawing: the details start after this */
};

static void sheet_free(struct sheet *sheet)
{
    free(sheet->path);
}
#define AUTO_SHEET __attribute__((cleanup(sheet_free)))

static const cJSON *names_in(const struct sheet *sheet, const cJSON *value)
{
    return sheet->policy ? json_get(value, "tools") : value;
}

static const cJSON *entry_for(const cJSON *names, const struct choice *item)
{
    const cJSON *entry = json_find(names, item->name);
    return entry ? entry : json_find(names, item->alias);
}

static bool is_listed(const cJSON *names, const struct choice *item)
{
    return entry_for(names, item) || (item->wildcard && json_find(names, item->wildcard));
}

/* For a policy, a tick means that the tool gets through. */
static bool ticked(const struct sheet *sheet, const cJSON *value, const struct choice *item)
{
    const char *mode = sheet->policy ? json_text(value, "mode") : "allow";
    bool listed = is_listed(names_in(sheet, value), item);
    return text_same(mode, "all") || listed == text_same(mode, "allow");
}

static int by_score(const void *a, const void *b)
{
    const struct choice *x = a, *y = b;
    return x->score != y->score ? y->score - x->score : x->order < y->order ? -1 : 1;
}

/* In their groups; or, under a filter, the best first. */
static void show_choices(struct checklist *checklist, const struct sheet *sheet, const char *kind)
{
    const char *filter = editor_text(&checklist->filter);
    bool grouped = text_blank(filter) && !checklist->only_listed;
    checklist->shown.count = 0;
    VEC_EACH (choice, checklist->choices.all) {
        choice->score = fuzzy_score(filter, choice->name, NULL);
        if (grouped ||
            (!choice->heading && choice->score >= 0 &&
             (!checklist->only_listed || entry_for(names_in(sheet, sheet->value), choice))))
            VEC_PUSH(checklist->shown, *choice);
    }
    if (!grouped)
        VEC_SORT(checklist->shown, by_score);
    /* A tool may be named before it exists. */
    if (!doctype_of_kind(kind) && !checklist->shown.count && !text_blank(filter))
        VEC_PUSH(checklist->shown,
                 (struct choice){filter, "unknown here; add it anyway", .unknown = true});
}

/* The cursor never rests on a heading. */
static void settle_cursor(struct checklist *checklist, bool upwards)
{
    struct list *list = &checklist->list;
    if (list->cursor < checklist->shown.count && checklist->shown.at[list->cursor].heading)
        list->cursor = upwards && list->cursor ? list->cursor - 1 : list->cursor + 1;
    if (list->cursor == 1)
        list->top = 0;
}

static const char *kind_named_by(const cJSON *schema)
{
    const cJSON *list = schema_property(schema, "mode") ? schema_property(schema, "tools") : schema;
    return json_text(json_get(list, "items"), "x-ref");
}

bool checklist_suits(const cJSON *schema)
{
    return kind_named_by(schema);
}

static struct sheet sheet_of(struct panel *panel)
{
    struct checklist *checklist = panel->state;
    struct sheet sheet = {dial_document(panel)};
    if (!sheet.doc)
        return sheet;
    const cJSON *root = doctype_schema(sheet.doc->type);
    sheet.path = dial_path(panel, dial_of(panel)->fields[0]);
    struct spot place = path_find(root, draft_body(sheet.doc), sheet.path);
    sheet.value = place.value;
    sheet.schema = place.schema;
    sheet.trusted = path_find(root, draft_trusted(sheet.doc), sheet.path).value;
    sheet.policy = schema_property(place.schema, "mode");

    const char *kind = dial_of(panel)->kind ? dial_of(panel)->kind : kind_named_by(place.schema);
    if (checklist->doc != sheet.doc || checklist->stamp != choices_version() ||
        !text_same(checklist->path, sheet.path)) {
        /* A persona or a toolbank gains nothing by naming a page's tool. */
        bool grants = !sheet.policy && sheet.doc->type != map_type;
        choices_fill(&checklist->choices, kind, sheet.doc, !grants);
        choices_add_strangers(&checklist->choices, kind, names_in(&sheet, sheet.value));
        checklist->doc = sheet.doc;
        xreplace(&checklist->path, sheet.path);
        checklist->stamp = choices_version();
        checklist->stale = true;
    }
    if (checklist->stale)
        show_choices(checklist, &sheet, kind);
    checklist->stale = false;
    settle_cursor(checklist, false);
    sheet.items.at = checklist->shown.at;
    sheet.items.count = checklist->shown.count;
    return sheet;
}

static void apply(const struct sheet *sheet, cJSON *value)
{
    struct error err;
    if (!draft_set(sheet->doc, sheet->path, value, BY_OPERATOR, &err))
        shell_toast(TOAST_ERROR, "%s", err.text);
}

/* Empties the filter for the next name, and keeps in view the row that it found. */
static void show_all_at(struct panel *panel, const char *name)
{
    struct checklist *checklist = panel->state;
    editor_load(&checklist->filter, "");
    checklist_edited(panel);
    AUTO_SHEET struct sheet sheet = sheet_of(panel);
    for (size_t at = 0; at < sheet.items.count; at++)
        if (!sheet.items.at[at].heading && text_same(sheet.items.at[at].name, name))
            checklist->list.cursor = at;
}

static void toggle(struct panel *panel, int unused)
{
    struct checklist *checklist = panel->state;
    AUTO_SHEET struct sheet sheet = sheet_of(panel);
    if (checklist->list.cursor >= sheet.items.count)
        return;
    const struct choice *item = &sheet.items.at[checklist->list.cursor];
    const cJSON *listed = names_in(&sheet, sheet.value);
    if (is_listed(listed, item) && !entry_for(listed, item) &&
        !text_same(json_text(sheet.value, "mode"), "all")) {
        shell_toast(TOAST_INFO, "%s covers this one; change that first", item->wildcard);
        return;
    }
    cJSON *value = sheet.value ? json_copy(sheet.value) : json_array();
    if (text_same(json_text(value, "mode"), "all")) {
        json_set_text(value, "mode", "deny");
        json_set(value, "tools", NULL);
    }
    cJSON *names = sheet.policy ? json_array_at(value, "tools") : value;
    if (entry_for(names, item))
        json_remove(names, (cJSON *)entry_for(names, item));
    else
        json_push(names, json_string(item->name));
    AUTO_FREE char *name = xstrdup(item->name);
    apply(&sheet, value);
    if (checklist->filtering)
        show_all_at(panel, name);
}

static bool is_policy(struct panel *panel)
{
    return dial_document(panel) && text_same(dial_of(panel)->fields[0], "capabilities");
}

/* The list starts afresh, since the same names would mean the opposite. */
static void next_mode(struct panel *panel, int unused)
{
    AUTO_SHEET struct sheet sheet = sheet_of(panel);
    const char *mode = json_text(sheet.value, "mode");
    cJSON *value = json_object();
    json_set_text(value, "mode", text_same(mode, "allow") ? "all" : "allow");
    apply(&sheet, value);
}

static bool filtering(struct panel *panel)
{
    return ((struct checklist *)panel->state)->filtering;
}

static void set_filtering(struct panel *panel, int on)
{
    struct checklist *checklist = panel->state;
    checklist->filtering = on;
    checklist->filter.placeholder = "type a name";
    editor_load(&checklist->filter, "");
    checklist->stale = true;
}

/* Only a list long enough to have groups needs it. */
static bool is_grouped(struct panel *panel)
{
    const struct choices *choices = &((struct checklist *)panel->state)->choices;
    return choices->all.count && choices->all.at[0].heading;
}

static void switch_view(struct panel *panel, int unused)
{
    struct checklist *checklist = panel->state;
    checklist->only_listed = !checklist->only_listed;
    checklist_edited(panel);
}

/* To the top of the next group; or of this one, and from there of the one before. */
static void jump(struct panel *panel, int step)
{
    struct checklist *checklist = panel->state;
    AUTO_SHEET struct sheet sheet = sheet_of(panel);
    /* Stepping back from 0 wraps round, and so ends the search too. */
    size_t at = checklist->list.cursor + (size_t)(step > 0 ? 1 : -2);
    while (at < sheet.items.count && !sheet.items.at[at].heading)
        at += (size_t)step;
    if (at < sheet.items.count)
        checklist->list = (struct list){at + 1, at, checklist->list.height};
}

static bool browsing_groups(struct panel *panel)
{
    return is_grouped(panel) && !filtering(panel);
}

static const char *view_hint(struct panel *panel)
{
    return ((struct checklist *)panel->state)->only_listed ? "all" : "named";
}

const struct command checklist_commands[] = {
    {"checklist.toggle", "enter space", "Tick or untick", toggle, "tick", .unlisted = true},
    {"checklist.mode", "*", "Start from no tools, or from all", next_mode, "none/all",
     .when = is_policy},
    {"checklist.filter", "/", "Filter", set_filtering, "filter", true, .unlisted = true},
    {"checklist.next", "right", "Next group", jump, "group", 1, "←→", .when = browsing_groups,
     .unlisted = true},
    {"checklist.previous", "left", "Previous group", jump, .value = -1, .when = browsing_groups,
     .unlisted = true},
    {"checklist.view", "v", "Show only those that it names, or all", switch_view,
     .hint_now = view_hint, .when = is_grouped},
    {"checklist.unfilter", "esc", "Stop filtering", set_filtering, .when = filtering,
     .unlisted = true},
    {"checklist.move", "j k down up", "Move", .label = "↑↓", .hint = "move", .unlisted = true},
    {0},
};

void checklist_open(struct panel *panel, const void *filter)
{
    if (filter)
        set_filtering(panel, true);
}

void checklist_close(struct panel *panel)
{
    struct checklist *checklist = panel->state;
    editor_free(&checklist->filter);
    choices_free(&checklist->choices);
    VEC_FREE(checklist->shown);
    free(checklist->path);
}

struct editor *checklist_editor(struct panel *panel)
{
    return filtering(panel) ? &((struct checklist *)panel->state)->filter : NULL;
}

void checklist_edited(struct panel *panel)
{
    struct checklist *checklist = panel->state;
    checklist->list.cursor = 0;
    checklist->stale = true;
}

bool checklist_key(struct panel *panel, int key)
{
    struct checklist *checklist = panel->state;
    AUTO_SHEET struct sheet sheet = sheet_of(panel);
    size_t before = checklist->list.cursor;
    if (!list_key(&checklist->list, sheet.items.count, key))
        return stage_take_key(panel, key);
    settle_cursor(checklist, checklist->list.cursor < before);
    return true;
}

int checklist_height(struct panel *panel, int width)
{
    AUTO_SHEET struct sheet sheet = sheet_of(panel);
    return (int)CLAMP(sheet.items.count, 1, 100) + 3;
}

static void draw_item(void *context, size_t index, struct pen *pen)
{
    const struct sheet *sheet = context;
    const struct choice *item = &sheet->items.at[index];
    if (item->heading) {
        pen_put(pen, STYLE_HEADING, item->name);
        return;
    }
    bool on = ticked(sheet, sheet->value, item);
    bool by_agent = on != ticked(sheet, sheet->trusted, item);
    pen_put(pen, on ? STYLE_OK : STYLE_MUTED, on ? "[✓] " : "[ ] ");
    int column = pen->x + sheet->name_width;
    pen_put(pen, by_agent ? STYLE_AGENT : on ? STYLE_TEXT : STYLE_MUTED, item->name);
    pen_put(pen, STYLE_AGENT, by_agent ? " ◆" : "");
    pen_to(pen, column);
    pen_put(pen, STYLE_TEXT, "  ");
    pen_put(pen, item->unknown ? STYLE_WARNING : STYLE_MUTED, item->detail ? item->detail : "");
}

/* In bytes: a name that is not ASCII only moves the column to the right. */
static int widest_name(const struct sheet *sheet, int limit)
{
    size_t widest = 0;
    for (size_t i = 0; i < sheet->items.count; i++)
        if (!sheet->items.at[i].heading)
            widest = MAX(widest, strlen(sheet->items.at[i].name));
    return (int)MIN(widest, (size_t)limit);
}

static void draw_remark(struct panel *panel, const struct sheet *sheet, struct canvas canvas)
{
    AUTO_STYLED struct styled remark = {0};
    const char *mode = json_text(sheet->value, "mode");
    if (dial_of(panel)->remark)
        dial_of(panel)->remark(&remark, sheet->doc, dial_of(panel)->fields[0]);
    if (!remark.text.length && mode)
        styled_format(&remark, STYLE_MUTED, "mode %s: %s", mode,
                      text_same(mode, "allow")  ? "only ticked tools are offered, and no new ones."
                      : text_same(mode, "deny") ? "unticked tools are withheld; new ones are not."
                                                : "nothing is withheld. Untick a tool to deny it.");
    if (!remark.text.length)
        styled_put(&remark, STYLE_MUTED, json_text_or(sheet->schema, "description", ""));
    size_t end;
    pen_paragraph(canvas, styled_at(&remark, 0, &end), buf_text(&remark.text));
}

void checklist_draw(struct panel *panel, struct canvas canvas)
{
    struct checklist *checklist = panel->state;
    AUTO_SHEET struct sheet sheet = sheet_of(panel);
    dial_label(panel);
    if (!sheet.doc) {
        pen_line(canvas, 0, STYLE_MUTED, "Nothing is selected.");
        return;
    }
    marks_status(&panel->frame.status, sheet.doc, sheet.path);
    if (is_grouped(panel) && !sheet.policy)
        styled_format(&panel->frame.note, STYLE_MUTED, "%zu named", json_count(sheet.value));
    struct canvas below = canvas_take_bottom(&canvas, 2);
    canvas_take_bottom(&canvas, 1);
    frame_divide(&panel->frame, canvas.height);
    if (checklist->filtering) {
        AUTO_BUF struct buf value = {0};
        marks_value(&value, sheet.value);
        pen_line(canvas_take_bottom(&below, 1), 0, STYLE_MUTED, "%s", buf_text(&value));
        editor_draw_filter(&checklist->filter, below, panel->focused);
    } else {
        draw_remark(panel, &sheet, below);
    }
    if (!sheet.items.count)
        pen_line(canvas, 0, STYLE_MUTED, "There are none.");
    /* A narrow list needs the room for the details themselves. */
    if (canvas.width > panel->ops->width)
        sheet.name_width = widest_name(&sheet, canvas.width * 3 / 7);
    panel->frame.scroll =
        list_draw(&checklist->list, sheet.items.count, canvas, panel->focused, draw_item, &sheet);
}

void checklist_open_for(const struct doctype *const *type, const char *field)
{
    static const char *fields[2];
    static struct dial dial = {.fields = fields};
    static struct panel_ops ops = CHECKLIST_DIAL("checklist", NULL, &dial);
    shell_close(shell_find(&ops));
    dial.type = type;
    ops.title = fields[0] = field;
    shell_open(&ops, NULL, true);
}
