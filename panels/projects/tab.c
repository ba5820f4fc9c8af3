/* The Projects tab: a catalogue whose rows can be worked on. */
#include <sys/stat.h>

#include "core/projects/jail.h"
#include "core/projects/project.h"
#include "panels/catalogue/tabs.h"
#include "panels/composer/composer.h"
#include "panels/composer/inspector.h"
#include "panels/projects/coding.h"
#include "panels/projects/folder.h"
#include "panels/projects/undoing.h"
#include "panels/runs/columns.h"
#include "panels/runs/tab.h"
#include "tui/shell/dialog.h"

enum { LATEST_RUNS = 3, TITLE_BYTES = 60 };

/* Of the project in view. */
static struct runs_listing latest;

static const struct runs_page *runs_of(const struct doc *project)
{
    if (!text_same(latest.filter.project, project->name))
        listing_filter(&latest, "", project->name);
    return &latest.page;
}

static void forget_runs(void)
{
    listing_free(&latest);
}

static void status(struct styled *out, struct entry entry)
{
    size_t running = coding_count(entry.doc);
    if (running)
        styled_format(out, STYLE_ACCENT, "%zu running", running);
    else
        styled_put(out, STYLE_MUTED, json_text_or(entry.body, "kind", "sandbox"));
}

/* This is asked on every frame, so the file is read only when it seems to have changed. */
static const struct instructions *instructions_in(struct view view, const char *folder)
{
    static struct instructions kept;
    static char *kept_stamp;
    struct stat info = {0};
    AUTO_FREE char *path = xformat("%s/" PROJECT_INSTRUCTIONS, folder);
    int found = stat(path, &info);
    AUTO_FREE char *stamp = xformat("%d %llu %lld %lld %s", found, (unsigned long long)info.st_ino,
                                    (long long)info.st_size, (long long)info.st_ctime, path);
    if (!text_same(stamp, kept_stamp)) {
        instructions_free(&kept);
        kept = project_instructions(view);
        xreplace(&kept_stamp, stamp);
    }
    return &kept;
}

static void put_folder(struct styled *out, struct view view, const char *folder)
{
    const struct instructions *instructions = instructions_in(view, folder);
    styled_format(out, STYLE_TEXT, "%s · %s " PROJECT_INSTRUCTIONS "\n", folder,
                  instructions->text.length ? "has" : "no");
    if (instructions->problem)
        styled_format(out, STYLE_WARNING, "! %s\n", instructions->problem);
}

static void probed(void *unused)
{
    shell_redraw_soon();
}

static void put_commands(struct styled *out, const cJSON *body, const char *folder)
{
    static bool asked;
    if (!asked)
        jail_probe(folder, probed, NULL);
    asked = true;
    struct error why;
    bool confined = jail_works(folder, &why);
    if (!json_true(body, "shell"))
        styled_format(out, STYLE_MUTED, "Shell is off; commands would be %s.\n",
                      confined ? "confined" : "unconfined");
    else if (confined)
        styled_format(out, STYLE_OK, "✓ Commands confined, %s.\n",
                      json_true(body, "network") ? "with network" : "no network");
    else
        styled_format(out, STYLE_WARNING, "! Commands are unconfined: %s.\n", why.text);
}

static void put_runs(struct styled *out, const struct runs_page *page)
{
    for (size_t i = 0; i < MIN(page->rows.count, LATEST_RUNS); i++) {
        const char *title = page->rows.at[i].title;
        columns_put_status(out, &page->rows.at[i]);
        styled_format(out, STYLE_TEXT, " · %.*s\n",
                      (int)MIN(strcspn(title, "\n"), text_fit(title, TITLE_BYTES)), title);
    }
    if (!page->rows.count)
        styled_put(out, STYLE_MUTED,
                   page->complete ? keys_in("No runs yet; {projects.start} starts one.\n") : "…\n");
}

/* A short screen has room for only the first lines, so the folder, which may be long, is last. */
static void summary(struct styled *out, struct entry entry)
{
    if (!entry.doc->revision) {
        styled_put(out, STYLE_DRAFT,
                   keys_in("{hud.save} saves it; then {projects.start} starts a run.\n"));
        return;
    }
    struct error err;
    struct view view = {.project = entry.doc};
    AUTO_FREE char *folder = project_folder(view, &err);
    if (folder)
        put_commands(out, doc_saved(entry.doc), folder);
    else
        styled_format(out, STYLE_DANGER, "✗ %s\n", err.text);
    put_runs(out, runs_of(entry.doc));
    if (folder)
        put_folder(out, view, folder);
}

static void persona_picked(void *project, const struct pick *pick)
{
    if (pick)
        catalogue_set(project, "persona", json_string(pick->label));
}

/* `kind` and `path` are valid only together, so they change together. */
static bool choose(struct doc *project, const char *field)
{
    bool kind = text_same(field, "kind");
    struct error err;
    if (text_same(field, "persona"))
        coding_offer_personas(dialog_pick(&(struct picker_dialog){
                                  "Who works on it?", .done = persona_picked, .context = project}),
                              json_text(draft_body(project), field));
    else if (!kind && !text_same(field, "path"))
        return false;
    else if (!kind || !json_text(draft_body(project), "path"))
        folder_change(project);
    else if (!folder_set(project, NULL, &err))
        shell_toast(TOAST_ERROR, "%s", err.text);
    return true;
}

static void fallback(struct buf *out, struct doc *project, const char *field)
{
    struct doc *persona =
        project->revision && text_same(field, "persona") ? job_persona(project, NULL) : NULL;
    if (persona && !json_text(doc_saved(project), field))
        buf_put(out, persona->name);
}

static const char *why_not_start(struct panel *panel)
{
    struct doc *project = stage_document();
    if (!project)
        return stage_empty(panel);
    if (draft_changed(project))
        return keys_in("A run reads the project as saved; {hud.save} saves it");
    return project->approved ? NULL
                             : keys_in("It is inert until you approve it with {catalogue.approve}");
}

static void start(struct panel *panel, int inspect)
{
    if (!coding_prepare(stage_document()))
        return;
    if (inspect)
        inspector_open(SIZE_MAX);
    else
        shell_open(&composer_panel, NULL, true);
}

static void edit_memory(struct panel *panel, int unused)
{
    text_dial_open_for(&project_type, "memory", "MEMORY");
}

static void list_runs(struct panel *panel, int unused)
{
    shell_open(&project_runs_panel, stage_document()->name, true);
}

static void undo(struct panel *panel, int unused)
{
    undoing_latest(stage_document(), 0);
}

static const char *undo_hint(struct panel *panel)
{
    return stage_document() && runs_of(stage_document())->rows.count ? "undo run" : NULL;
}

static const struct command commands[] = {
    {"projects.start", "s", "Start a coding run", start, "start", .why_not = why_not_start},
    {"projects.runs", "w", "List its runs, to watch, cancel or undo one", list_runs, "runs",
     .why_not = stage_empty},
    {"projects.undo", "Z", "Undo the edits of its last run", undo, .hint_now = undo_hint,
     .why_not = stage_empty},
    {"projects.memory", "m", "Edit its MEMORY", edit_memory, .why_not = stage_empty},
    {"projects.inspect", "i", "Inspect its next request", start, .value = true,
     .why_not = why_not_start},
    {0},
};

struct catalogue projects_tab = {
    CATALOGUE("projects", "Projects", &project_type),
    .stage.dial.choose = choose,
    .stage.dial.fallback = fallback,
    .commands = commands,
    .create = folder_register,
    .empty =
        "A project is a folder that the coding agent may read and edit.\n{catalogue.new} registers "
        "one, and {projects.start} then asks what to do there.",
    .status = status,
    .summary = summary,
    .closed = forget_runs,
};
