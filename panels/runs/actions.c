#include "panels/runs/actions.h"

#include "capabilities/coding/undo.h"
#include "capabilities/job.h"
#include "core/chat/resume.h"
#include "panels/catalogue/tester.h"
#include "panels/projects/coding.h"
#include "panels/projects/undoing.h"
#include "panels/runs/tab.h"
#include "panels/trials/trials.h"

static const struct run_row *subject(struct panel *panel)
{
    return ((const struct run_subject *)panel->state)->row(panel);
}

const char *actions_no_run(struct panel *panel)
{
    return subject(panel) ? NULL : "There is no run here";
}

const char *actions_no_conversation(struct panel *panel)
{
    const struct run_row *row = subject(panel);
    return row && !row->conversation ? "This run has no conversation" : actions_no_run(panel);
}

bool actions_running(struct panel *panel)
{
    return subject(panel) && subject(panel)->status == RUN_RUNNING;
}

const char *actions_resume_hint(struct panel *panel)
{
    const struct run_row *row = subject(panel);
    return row && row->status == RUN_INTERRUPTED && resume_possible(row->id) ? "resume" : NULL;
}

const char *actions_undo_hint(struct panel *panel)
{
    const struct run_row *row = subject(panel);
    return row && row->status != RUN_RUNNING && undo_pending(row->id) ? "undo edits" : NULL;
}

/* False when nothing here can be told to stop. */
static bool cancel_ours(const struct run_row *row)
{
    if (row->conversation && coding_cancel(row->conversation))
        return true;
    struct holds holds = gate_holds();
    VEC_EACH (call, holds) {
        if ((*call)->run == row->id) {
            gate_cancel(*call);
            return true;
        }
    }
    return row->kind == RUN_TRIAL ? trials_cancel() : row->kind == RUN_CALL && tester_cancel();
}

void actions_cancel(struct panel *panel, int unused)
{
    const struct run_row *row = subject(panel);
    if (!row->ours || !cancel_ours(row))
        shell_toast(TOAST_INFO, "Run %lld was started elsewhere; cancel it there",
                    (long long)row->id);
}

void actions_resume(struct panel *panel, int unused)
{
    struct error err;
    struct job_setup setup = {
        .origin = "resume", .consent = CONSENT_ASK, .ended = coding_job_ended};
    long long id = subject(panel)->id;
    if (job_resume(&setup, id, &err))
        shell_toast(TOAST_OK, "Resumed run %lld", id);
    else
        shell_toast(TOAST_ERROR, "Not resumed: %s", err.text);
}

void actions_undo(struct panel *panel, int unused)
{
    undoing_run(subject(panel));
}

void actions_converse(struct panel *panel, int unused)
{
    int64_t conversation = subject(panel)->conversation;
    shell_close(shell_find(&timeline_panel));
    shell_close(shell_find(&project_runs_panel));
    coding_watch(conversation);
}
