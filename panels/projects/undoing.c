#include "panels/projects/undoing.h"

#include "capabilities/coding/undo.h"
#include "tui/shell/dialog.h"

static void dismissed(void *context, int option)
{
}

static void undone(int64_t run, const cJSON *report)
{
    AUTO_STYLED struct styled files = {0};
    JSON_EACH (file, json_get(report, "files")) {
        const char *reason = json_text(file, "reason");
        styled_format(&files, reason ? STYLE_WARNING : STYLE_OK, "%s %-9s", reason ? "!" : "✓",
                      json_text(file, "outcome"));
        styled_hang(&files);
        styled_format(&files, STYLE_TEXT, "%s%s%s\n", json_text(file, "path"), reason ? ": " : "",
                      reason ? reason : "");
    }
    AUTO_FREE char *title = xformat("Undo of run %lld", (long long)run);
    dialog_choose(&(struct choice_dialog){title, json_text(report, "message"), &files,
                                          .options = {{"c", "Close"}}, .done = dismissed});
}

static void undo_now(int64_t run)
{
    struct error err;
    if (!undo_start(run, undone, &err))
        shell_toast(TOAST_ERROR, "Not undone: %s", err.text);
}

static void undo_if_sure(void *context, int option)
{
    AUTO_FREE int64_t *run = context;
    if (option == 1)
        undo_now(*run);
}

/* A stray key must not take back work that was accepted long ago. */
static void offer_undo(const struct run_row *run, const char *why)
{
    int64_t *id = xmalloc(sizeof *id);
    *id = run->id;
    AUTO_FREE char *text = xformat("%s Run %lld was “%s”", why, (long long)*id, run->title);
    dialog_choose(&(struct choice_dialog){"Undo an earlier run?", text,
                                          .options = {{"n", "Keep them"}, {"y", "Undo them"}},
                                          .done = undo_if_sure, .context = id});
}

void undoing_latest(const struct doc *project, int64_t conversation)
{
    int64_t id = INT64_MAX;
    while ((id = runs_last_to_write(project->id, conversation, id)) && !undo_pending(id))
        continue;
    AUTO_RUN_ROW struct run_row run = {0};
    if (!id || !runs_get(id, &run, NULL))
        shell_toast(TOAST_INFO,
                    "There are no edits to undo; undo does not cover what a command did");
    else if (runs_any_after(project->id, conversation, id))
        offer_undo(&run, "The last run has no edits to undo.");
    else
        undo_now(id);
}

void undoing_run(const struct run_row *run)
{
    const struct doc *project = doc_find(project_type, run->project, NULL);
    if (undo_pending(run->id) && (!project || runs_any_after(project->id, 0, run->id)))
        offer_undo(run, "Later work may rest on its edits.");
    else
        undo_now(run->id);
}
