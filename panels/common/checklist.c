#include "capabilities/policy.h"
#include "core/docs/path.h"
#include "core/docs/schema.h"
#include "panels/common/dial.h"
#include "panels/common/marks.h"
#include "tui/shell/shell.h"
#include "tui/text/fuzzy.h"

struct item {
    const char *name, *detail;
    const char *alias; /* a tool's other name */
    bool known;
    int score;
};

/* The list as it stands. It borrows from the documents and the filter. */
struct sheet {
    struct doc *doc;
    char *path;  /* of the field */
    bool policy; /* the field is {mode, tools}, not a list */
    const cJSON *value, *trusted, *schema;
    const char *filter;
    VEC(struct item) items;
};

static void sheet_free(struct sheet *sheet)
{
    free(sheet->path);
    VEC_FREE(sheet->items);
}
#define AUTO_SHEET __attribute__((cleanup(sheet_free)))

static const cJSON *names_in(const struct sheet *sheet, const cJSON *value)
{
    return sheet->policy ? json_get(value, "tools") : value;
}

static const cJSON *entry_for(const cJSON *names, const struct item *item)
{
    const cJSON *entry = json_find(names, item->name);
    return entry ? entry : json_find(names, item->alias);
}

/* For a policy, a tick means that the tool gets through. */
static bool ticked(const struct sheet *sheet, const cJSON *value, const struct item *item)
{
    const char *mode = sheet->policy ? json_text(value, "mode") : "allow";
    bool listed = entry_for(names_in(sheet, value), item);
    return text_same(mode, "all") || listed == text_same(mode, "allow");
}

static void add_item(struct sheet *sheet, struct item item)
{
    item.score = fuzzy_score(sheet->filter, item.name, NULL);
    if (item.score < 0)
        return;
    VEC_PUSH(sheet->items, item);
    for (size_t i = sheet->items.count - 1; i && sheet->items.at[i - 1].score < item.score; i--) {
        sheet->items.at[i] = sheet->items.at[i - 1];
        sheet->items.at[i - 1] = item;
    }
}

static void add_items(struct sheet *sheet, const char *kind)
{
    const struct doctype *type = doctype_of_kind(kind);
    struct docs docs = type ? docs_of(type) : (struct docs){0};
    VEC_EACH (doc, docs)
        add_item(sheet, (struct item){(*doc)->name, json_text(draft_body(*doc), "description"),
                                      .known = true});
    struct tools tools = text_same(kind, "tool") ? tools_in(VIEW_DRAFTS) : (struct tools){0};
    VEC_EACH (tool, tools)
        add_item(sheet, (struct item){tool->name, tool_description(tool), tool->wire_name, true});
    JSON_EACH (page, text_same(kind, "surface") ? tools_pages() : NULL)
        add_item(sheet,
                 (struct item){json_text(page, "scope"), json_text(page, "title"), .known = true});
    JSON_EACH (name, names_in(sheet, sheet->value))
        if (!(type ? doc_find(type, name->valuestring, NULL) != NULL
                   : refs_known(kind, name->valuestring)))
            add_item(sheet, (struct item){name->valuestring, "unknown here"});
    /* A tool may be named before it exists. */
    if (!type && !sheet->items.count && !text_blank(sheet->filter))
        add_item(sheet, (struct item){sheet->filter, "unknown here; add it anyway"});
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
    struct sheet sheet = {dial_document(panel), .filter = editor_text(&checklist->filter)};
    if (!sheet.doc)
        return sheet;
    const cJSON *root = doctype_schema(sheet.doc->type);
    sheet.path = dial_path(panel, dial_of(panel)->fields[0]);
    struct place place = path_find(root, draft_body(sheet.doc), sheet.path);
    sheet.value = place.value;
    sheet.schema = place.schema;
    sheet.trusted = path_find(root, draft_trusted(sheet.doc), sheet.path).value;
    sheet.policy = schema_property(place.schema, "mode");
    add_items(&sheet, kind_named_by(place.schema));
    return sheet;
}

static void apply(const struct sheet *sheet, cJSON *value)
{
    struct error err;
    if (!draft_set(sheet->doc, sheet->path, value, BY_OPERATOR, &err))
        shell_toast(TOAST_ERROR, "%s", err.text);
}

static void toggle(struct panel *panel, int unused)
{
    struct checklist *checklist = panel->state;
    AUTO_SHEET struct sheet sheet = sheet_of(panel);
    if (checklist->list.cursor >= sheet.items.count)
        return;
    const struct item *item = &sheet.items.at[checklist->list.cursor];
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
    apply(&sheet, value);
    if (checklist->filtering) {
        editor_load(&checklist->filter, "");
        checklist->list.cursor = 0;
    }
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
}

const struct command checklist_commands[] = {
    {"checklist.toggle", "enter space", "Tick or untick", toggle, "tick", .unlisted = true},
    {"checklist.mode", "a", "Start from no tools, or from all", next_mode, "none/all",
     .when = is_policy},
    {"checklist.filter", "/", "Filter", set_filtering, "filter", true, .unlisted = true},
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
    editor_free(&((struct checklist *)panel->state)->filter);
}

struct editor *checklist_editor(struct panel *panel)
{
    return filtering(panel) ? &((struct checklist *)panel->state)->filter : NULL;
}

void checklist_edited(struct panel *panel)
{
    ((struct checklist *)panel->state)->list.cursor = 0;
}

bool checklist_key(struct panel *panel, int key)
{
    AUTO_SHEET struct sheet sheet = sheet_of(panel);
    return list_key(&((struct checklist *)panel->state)->list, sheet.items.count, key) ||
           stage_take_key(panel, key);
}

int checklist_height(struct panel *panel, int width)
{
    AUTO_SHEET struct sheet sheet = sheet_of(panel);
    return (int)CLAMP(sheet.items.count, 1, 100) + 3;
}

static void draw_item(void *context, size_t index, struct pen *pen)
{
    const struct sheet *sheet = context;
    const struct item *item = &sheet->items.at[index];
    bool on = ticked(sheet, sheet->value, item);
    bool by_agent = on != ticked(sheet, sheet->trusted, item);
    pen_put(pen, on ? STYLE_OK : STYLE_MUTED, on ? "[✓] " : "[ ] ");
    pen_put(pen, by_agent ? STYLE_AGENT : on ? STYLE_TEXT : STYLE_MUTED, item->name);
    pen_put(pen, STYLE_AGENT, by_agent ? " ◆" : "");
    pen_put(pen, STYLE_TEXT, "  ");
    pen_put(pen, item->known ? STYLE_MUTED : STYLE_WARNING, item->detail ? item->detail : "");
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
    struct canvas below = canvas_take_bottom(&canvas, 2);
    canvas_take_bottom(&canvas, 1);
    frame_divide(&panel->frame, canvas.height);
    if (checklist->filtering) {
        AUTO_BUF struct buf value = {0};
        marks_value(&value, sheet.value);
        pen_line(canvas_take_bottom(&below, 1), 0, STYLE_MUTED, "%s", buf_text(&value));
        pen_line(canvas_take_left(&below, 2), 0, STYLE_KEY, "/");
        editor_draw(&checklist->filter, below, panel->focused);
    } else {
        draw_remark(panel, &sheet, below);
    }
    if (!sheet.items.count)
        pen_line(canvas, 0, STYLE_MUTED, "There are none.");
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
