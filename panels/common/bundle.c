#include "panels/common/bundle.h"

#include "capabilities/selection.h"
#include "panels/common/dial.h"
#include "panels/common/marks.h"
#include "tui/shell/dialog.h"

bool bundle_suits(const cJSON *schema)
{
    return text_same(json_text(schema, "x-key"), "path");
}

static const cJSON *files_of(const struct panel *panel)
{
    return dial_document(panel) ? json_get(draft_body(dial_document(panel)), "files") : NULL;
}

static const cJSON *current(const struct panel *panel)
{
    return cJSON_GetArrayItem(files_of(panel), (int)((struct list *)panel->state)->cursor);
}

static const char *no_file(struct panel *panel)
{
    return current(panel) ? NULL : keys_in("There are no files; {bundle.new} adds one");
}

static const char *not_text(struct panel *panel)
{
    return json_get(current(panel), "base64") ? "This file is not text" : no_file(panel);
}

/* Puts `file`, which it takes, in place of the one at `path`. Either may be NULL. */
static bool replace(struct doc *doc, const char *path, cJSON *file, struct error *err)
{
    const cJSON *old = json_get(draft_body(doc), "files");
    cJSON *files = json_array();
    JSON_EACH (other, old) {
        if (!text_same(json_text(other, "path"), path))
            json_push(files, json_copy(other));
        else if (file)
            json_push(files, json_copy(file));
    }
    if (!path)
        json_push(files, json_copy(file));
    cJSON_Delete(file);
    return draft_set(doc, "files", files, BY_OPERATOR, err);
}

static void open_text(const char *name)
{
    AUTO_FREE char *path = xformat("files/%s/text", name);
    text_dial_open_for(&skill_type, path, name);
}

static void edit(struct panel *panel, int unused)
{
    open_text(json_text(current(panel), "path"));
}

/* The context is the path to replace, or NULL for a new file. */
static bool named(void *old_path, const char *answer, struct error *err)
{
    struct doc *doc = selection_get(skill_type);
    const cJSON *files = doc ? json_get(draft_body(doc), "files") : NULL;
    if (answer && doc) {
        AUTO_FREE char *path = text_trimmed(answer);
        const cJSON *old = old_path ? json_find_by(files, "path", old_path) : NULL;
        cJSON *file = old ? json_copy(old) : json_object();
        json_set_text(file, "path", path);
        if (!replace(doc, old ? old_path : NULL, file, err))
            return false;
        if (!old)
            open_text(path);
    }
    free(old_path);
    return true;
}

static void ask_path(struct panel *panel, int renaming)
{
    char *path = renaming ? xstrdup(json_text(current(panel), "path")) : NULL;
    dialog_prompt(&(struct prompt_dialog){renaming ? "Rename the file" : "New file",
                                          "Its path inside the skill.", path, "references/notes.md",
                                          named, path});
}

enum { REMOVE, SWITCH_MODE };

static void alter(struct panel *panel, int how)
{
    cJSON *file = how == REMOVE ? NULL : json_copy(current(panel));
    if (file)
        json_set_bool(file, "executable", !json_true(file, "executable"));
    struct error err;
    if (!replace(dial_document(panel), json_text(current(panel), "path"), file, &err))
        shell_toast(TOAST_ERROR, "%s", err.text);
}

static const struct command commands[] = {
    {"bundle.edit", "enter e", "Edit the file", edit, "edit", .why_not = not_text},
    {"bundle.new", "n", "New file", ask_path, "new"},
    {"bundle.rename", "r", "Rename the file", ask_path, "rename", true, .why_not = no_file},
    {"bundle.remove", "x delete", "Remove the file", alter, "remove", REMOVE, .why_not = no_file},
    {"bundle.mode", "m", "Make it executable, or not", alter, .value = SWITCH_MODE,
     .why_not = no_file},
    {0},
};

static void draw_file(void *panel, size_t index, struct pen *pen)
{
    const cJSON *file = cJSON_GetArrayItem(files_of(panel), (int)index);
    size_t bytes =
        strlen(json_text_or(file, "text", "")) + strlen(json_text_or(file, "base64", "")) / 4 * 3;
    pen_right(pen, STYLE_MUTED, "%s%s%s B", json_true(file, "executable") ? "executable " : "",
              json_get(file, "base64") ? "binary " : "", marks_count((long)bytes));
    pen_put(pen, STYLE_TEXT, json_text(file, "path"));
}

static void bundle_draw(struct panel *panel, struct canvas canvas)
{
    dial_label(panel);
    if (!json_first(files_of(panel)))
        pen_line(canvas, 0, STYLE_MUTED, "%s.", no_file(panel));
    panel->frame.scroll = list_draw(panel->state, json_count(files_of(panel)), canvas,
                                    panel->focused, draw_file, panel);
}

static int bundle_height(struct panel *panel, int width)
{
    return (int)CLAMP(json_count(files_of(panel)), 1, 100);
}

static bool bundle_key(struct panel *panel, int key)
{
    return list_key(panel->state, json_count(files_of(panel)), key);
}

const struct panel_ops bundle_panel = {
    .name = "bundle",
    .title = "Files",
    .placement = PLACE_RIGHT,
    .width = 46,
    .data = &(const struct dial){&skill_type, FIELDS("files")},
    .state_size = sizeof(struct list),
    .commands = commands,
    .height_for = bundle_height,
    .draw = bundle_draw,
    .key = bundle_key,
};
