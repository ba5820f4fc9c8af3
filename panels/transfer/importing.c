/* The Import panel: a preview of each document and refusal, and then the import. */
#include <sys/stat.h>

#include "core/base/filepath.h"
#include "core/chat/attach.h"
#include "core/loop/worker.h"
#include "panels/common/marks.h"
#include "panels/common/stage.h"
#include "panels/transfer/importer.h"
#include "panels/transfer/transfer.h"
#include "tui/shell/dialog.h"
#include "tui/widgets/list.h"
#include "tui/widgets/pager.h"

enum { NARROWEST_PAIR = 90, WIDEST_LIST = 48 };

struct preview {
    char *path;
    struct import_options options;
    struct importer *importer; /* while the files are being read */
    cJSON *entries;            /* the reports, and then each problem as a string */
    VEC(const cJSON *) rows;
    uint64_t digest;
    size_t changing, refused;
    struct list list;
    struct pager detail;
};

static const cJSON *selected(const struct preview *preview)
{
    return preview->list.cursor < preview->rows.count ? preview->rows.at[preview->list.cursor]
                                                      : NULL;
}

/* The first line says what is wrong, in the command line's terms. Any others are a diff. */
static void put_problem(struct styled *out, const char *problem)
{
    const char *const remedies[][2] = {
        {"use --replace to", keys_in("press {import.replace} to")},
        {"use --replace --trust to", "widen its policy yourself before you"},
        {"say which with --from", keys_in("press {import.from} to say which")},
    };
    AUTO_FREE char *line = xstrndup(problem, strcspn(problem, "\n"));
    const char *rest = problem + strlen(line);
    for (size_t i = 0; i < COUNT(remedies); i++) {
        const char *at = strstr(line, remedies[i][0]);
        if (!at)
            continue;
        AUTO_FREE char *before = line;
        line = xformat("%.*s%s%s", (int)(at - before), before, remedies[i][1],
                       at + strlen(remedies[i][0]));
    }
    styled_format(out, STYLE_DANGER, "%s\n", line);
    transfer_put_diff(out, rest + (*rest == '\n'), false);
}

static void show_detail(struct preview *preview)
{
    const cJSON *entry = selected(preview);
    struct styled *out = &preview->detail.content;
    pager_free(&preview->detail);
    if (!entry)
        return;
    if (cJSON_IsString(entry)) {
        put_problem(out, entry->valuestring);
        return;
    }
    styled_format(out, STYLE_MUTED, "%s, as %s\n", json_text(entry, "file"),
                  json_text(entry, "format"));
    AUTO_BUF struct buf fields = {0};
    json_join(&fields, json_get(entry, "inert_fields"), ", ");
    AUTO_FREE char *inert =
        xformat("It will be inert until you approve its %s.", buf_text(&fields));
    if (json_true(entry, "inert"))
        transfer_put_warning(out, STYLE_WARNING, inert);
    JSON_EACH (warning, json_get(entry, "warnings"))
        transfer_put_warning(out, STYLE_WARNING, warning->valuestring);
    transfer_put_diff(out, json_text_or(entry, "diff", ""),
                      text_same(json_text(entry, "result"), "created"));
}

static char *file_of(const cJSON *entry)
{
    return cJSON_IsString(entry) ? xstrndup(entry->valuestring, strcspn(entry->valuestring, ":"))
                                 : xstrdup(json_text_or(entry, "file", ""));
}

static void delete_entries(void *entries)
{
    cJSON_Delete(entries);
}

static void deleted(void *entries)
{
}

/* Freeing thousands of reports takes frames too. */
static void discard(cJSON *entries)
{
    if (entries)
        worker_run(delete_entries, deleted, entries);
}

/* The cursor stays with its file, which moves when it is no longer refused. */
static void show(void *context, cJSON *entries, uint64_t digest)
{
    struct preview *preview = context;
    AUTO_FREE char *watched = file_of(selected(preview));
    discard(preview->entries);
    preview->importer = NULL;
    preview->entries = entries;
    preview->digest = digest;
    preview->changing = preview->refused = preview->rows.count = 0;
    bool found = !*watched;
    JSON_EACH (entry, entries) {
        AUTO_FREE char *file = found ? NULL : file_of(entry);
        if (!found && (found = text_same(file, watched)))
            preview->list.cursor = preview->rows.count;
        VEC_PUSH(preview->rows, entry);
        if (cJSON_IsString(entry))
            preview->refused++;
        else
            preview->changing += !text_same(json_text(entry, "result"), "unchanged");
    }
    list_scroll(&preview->list, preview->rows.count, 1);
    show_detail(preview);
    shell_redraw_now();
}

static void look(struct preview *preview, importer_fn *done)
{
    importer_cancel(preview->importer);
    struct import_options options = preview->options;
    options.preview = true;
    preview->importer = importer_start(preview->path, options, done, preview);
}

static const char *nothing_new(struct panel *panel)
{
    const struct preview *preview = panel->state;
    return preview->importer   ? "The files are still being read"
           : preview->changing ? NULL
                               : "There is nothing new to import";
}

/* It goes to what came in only if no key was pressed meanwhile. */
static int64_t importing_since;

static void imported(void *unused, cJSON *entries, uint64_t digest)
{
    const cJSON *first = NULL, *problem = NULL;
    size_t count = 0, inert = 0;
    JSON_EACH (entry, entries) {
        inert += json_true(entry, "inert");
        if (cJSON_IsString(entry))
            problem = entry;
        else if (!text_same(json_text(entry, "result"), "unchanged") && !count++)
            first = entry;
    }
    docs_refresh();
    struct doc *doc = first ? doc_find(doctype_find(json_text(first, "type"), NULL),
                                       json_text(first, "name"), NULL)
                            : NULL;
    if (doc && shell_last_key() == importing_since)
        stage_show(doc, true);
    if (count)
        shell_toast(TOAST_OK, "Imported %zu document%s%s", count, plural(count),
                    problem ? ", and left out what was refused" : "");
    else
        shell_toast(TOAST_ERROR, "Nothing was imported: %s",
                    problem ? problem->valuestring : "it is all here already");
    if (inert)
        shell_toast(TOAST_INFO, "%zu %s inert until approved: %s", inert, inert == 1 ? "is" : "are",
                    keys_in("{shell.palette}, then \"Approve an import\""));
    discard(entries);
    shell_redraw_now();
}

static void import_if_same(void *context, cJSON *entries, uint64_t digest)
{
    struct preview *preview = context;
    bool same = digest == preview->digest;
    show(preview, entries, digest);
    if (!same) {
        shell_toast(TOAST_ERROR, "Something changed since the preview, so nothing was imported; "
                                 "this is how it stands now");
        return;
    }
    importing_since = shell_last_key();
    importer_start(preview->path, preview->options, imported, NULL);
    shell_close(shell_find(&import_panel));
    shell_toast(TOAST_INFO, "Importing…");
}

static void accept(struct panel *panel, int unused)
{
    look(panel->state, import_if_same);
}

static void toggle_replace(struct panel *panel, int unused)
{
    struct preview *preview = panel->state;
    preview->options.replace = !preview->options.replace;
    look(preview, show);
}

static void format_picked(void *context, const struct pick *pick)
{
    struct panel *panel = shell_find(&import_panel);
    if (!pick || !panel)
        return;
    struct preview *preview = panel->state;
    preview->options.from = format_find(pick->label, NULL, NULL);
    look(preview, show);
}

static void pick_format(struct panel *panel, int unused)
{
    struct panel *picker =
        dialog_pick(&(struct picker_dialog){"Read it as", .done = format_picked});
    picker_add(picker, &(struct pick){"whatever each file seems to be"});
    for (const struct format *const *format = formats; *format; format++)
        if ((*format)->read)
            picker_add(picker, &(struct pick){(*format)->name});
}

static const struct command commands[] = {
    {"import.accept", "enter", "Import what is shown", accept, "import", .why_not = nothing_new,
     .unlisted = true},
    {"import.replace", "o", "Replace documents that differ, or not", toggle_replace, "replace"},
    {"import.from", "f", "Say which format it is", pick_format, "format"},
    {"import.scroll", "pagedown pageup", "Scroll the diff", .hint = "scroll", .unlisted = true},
    {0},
};

static void draw_entry(void *context, size_t index, struct pen *pen)
{
    const cJSON *entry = ((struct preview *)context)->rows.at[index];
    if (cJSON_IsString(entry)) {
        AUTO_FREE char *file = file_of(entry);
        pen_format(pen, STYLE_DANGER, "✗ %s", filepath_name(file));
        return;
    }
    char result = *json_text(entry, "result");
    pen_right(pen, STYLE_MUTED, "%s", result == 'c' ? "new" : result == 'r' ? "replaces" : "same");
    pen_format(pen, STYLE_MUTED, "%s ", json_text(entry, "type"));
    pen_put(pen, result == 'u' ? STYLE_MUTED : STYLE_TEXT, json_text(entry, "name"));
}

static void import_draw(struct panel *panel, struct canvas canvas)
{
    struct preview *preview = panel->state;
    styled_put(&panel->frame.title, STYLE_STRONG, "Import");
    styled_format(&panel->frame.title, STYLE_MUTED, " · %s",
                  text_same(preview->path, ".") ? "this folder" : preview->path);
    if (preview->importer) {
        styled_put(&panel->frame.status, STYLE_MUTED, "reading…");
    } else {
        styled_format(&panel->frame.status, preview->options.replace ? STYLE_WARNING : STYLE_MUTED,
                      "%zu to import%s", preview->changing,
                      preview->options.replace ? ", replacing" : "");
        if (preview->refused)
            styled_format(&panel->frame.status, STYLE_DANGER, " · %zu refused", preview->refused);
    }
    bool beside = canvas.width >= NARROWEST_PAIR;
    int rows = MIN((int)preview->rows.count, canvas.height * 2 / 5);
    struct canvas list = beside ? canvas_take_left(&canvas, MIN(canvas.width * 2 / 5, WIDEST_LIST))
                                : canvas_take_top(&canvas, rows);
    list_draw(&preview->list, preview->rows.count, list, panel->focused, draw_entry, preview);
    if (beside) {
        marks_divide(&canvas);
    } else if (rows) {
        struct canvas rule = canvas_take_top(&canvas, 1);
        struct pen pen = pen_at(rule, 0, 0);
        canvas_fill(rule, STYLE_FRAME, U'─');
        pen_right(&pen, STYLE_MUTED, " %zu of %zu", preview->list.cursor + 1, preview->rows.count);
    }
    panel->frame.scroll = pager_draw(&preview->detail, canvas);
}

static bool import_key(struct panel *panel, int key)
{
    struct preview *preview = panel->state;
    if (key == KEY_PAGE_UP || key == KEY_PAGE_DOWN)
        return pager_key(&preview->detail, key);
    if (!list_key(&preview->list, preview->rows.count, key))
        return false;
    show_detail(preview);
    return true;
}

static void import_open(struct panel *panel, const void *path)
{
    struct preview *preview = panel->state;
    xreplace(&preview->path, path);
    look(preview, show);
}

static void import_close(struct panel *panel)
{
    struct preview *preview = panel->state;
    free(preview->path);
    importer_cancel(preview->importer);
    discard(preview->entries);
    VEC_FREE(preview->rows);
    pager_free(&preview->detail);
}

const struct panel_ops import_panel = {
    .name = "import",
    .title = "Import",
    .placement = PLACE_COVER,
    .state_size = sizeof(struct preview),
    .commands = commands,
    .open = import_open,
    .reopen = import_open,
    .close = import_close,
    .draw = import_draw,
    .key = import_key,
};

static bool path_given(void *context, const char *answer, struct error *err)
{
    if (!answer)
        return true;
    AUTO_FREE char *typed = text_trimmed(answer);
    AUTO_FREE char *path = attach_expand(!*typed ? "." : text_same(typed, "-") ? "./-" : typed);
    struct stat status;
    if (stat(path, &status) != 0 || !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
        return fail(err, "there is no such file or folder");
    shell_open(&import_panel, path, true);
    return true;
}

void transfer_import(struct panel *panel, int unused)
{
    dialog_prompt(&(struct prompt_dialog){
        "Import", "A file, or a folder such as a whole repository. You see what it holds first.",
        NULL, "this folder", path_given});
}
