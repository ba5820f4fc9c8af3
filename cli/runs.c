/* `levi runs`: what agents did and what it cost; undoing, resuming and pruning. */
#include "cli/runs.h"

#include "capabilities/coding/undo.h"
#include "cli/ask.h"
#include "cli/output.h"
#include "core/base/text.h"
#include "core/loop/loop.h"
#include "core/runs/prune.h"

enum { LISTED = 20, MOST_LISTED = 1000000, MOST_DAYS = 36500, DAY_MS = 86400000 };

static enum status list(const struct arguments *arguments)
{
    struct runs_filter filter = {arguments->persona, arguments->model,   arguments->status,
                                 arguments->kind,    arguments->project, arguments->search};
    int64_t limit = arguments->limit ? text_whole(arguments->limit, MOST_LISTED) : LISTED;
    struct error err;
    if (limit < 1)
        return output_error(STATUS_USAGE, "--limit takes a number from 1 to %d", MOST_LISTED);
    if (!runs_filter_check(&filter, &err))
        return output_error(STATUS_USAGE, "%s", err.text);
    AUTO_RUNS_PAGE struct runs_page page = {0};
    while (runs_read(&page, &filter, (size_t)limit + 1))
        continue;
    bool more = page.rows.count > (size_t)limit;
    if (more)
        run_row_free(&page.rows.at[--page.rows.count]);
    runs_print_list(&page, arguments->json);
    if (more && !arguments->limit)
        output_note("There are older runs; --limit N lists more.");
    return STATUS_OK;
}

static enum status undo(int64_t id, bool json)
{
    struct error err;
    AUTO_JSON cJSON *report = undo_run(id, &err);
    if (!report)
        return output_error(STATUS_FAILED, "%s", err.text);
    if (json) {
        output_json(report);
    } else {
        JSON_EACH (file, json_get(report, "files"))
            output_format("%-8s  %s%s%s\n", json_text(file, "outcome"), json_text(file, "path"),
                          json_text(file, "reason") ? ": " : "", json_text_or(file, "reason", ""));
        output_format("%s\n", json_text(report, "message"));
    }
    return json_true(report, "complete") ? STATUS_OK : STATUS_FAILED;
}

static bool may_prune(const struct prune *plan, bool yes, struct error *err)
{
    if (!plan->runs.count)
        return true;
    output_note(
        "This deletes the records of %zu run%s. The edits of %zu can then no longer be undone. "
        "Conversations stay, and what was spent still counts.",
        plan->runs.count, plural(plan->runs.count), plan->undoable);
    if (!yes && !output_can_ask())
        return fail(err, "there is nobody to ask; pass --yes");
    AUTO_BUF struct buf reason = {0};
    return yes || output_ask("Delete them? [y/N] ", &reason) || fail(err, "nothing was deleted");
}

static enum status prune(const struct arguments *arguments)
{
    int64_t days = text_whole(arguments->prune, MOST_DAYS);
    if (days < 0)
        return output_error(STATUS_USAGE, "--prune takes a number of days from 0 to %d", MOST_DAYS);
    AUTO_PRUNE struct prune plan = prune_plan(loop_wall() - days * DAY_MS);
    struct error err;
    if (!may_prune(&plan, arguments->yes, &err) || !prune_apply(&plan, &err))
        return output_error(STATUS_FAILED, "%s", err.text);
    AUTO_JSON cJSON *report = json_object();
    json_set_number(report, "pruned", (double)plan.done);
    if (arguments->json)
        output_json(report);
    else
        output_format("Pruned %zu run%s.\n", plan.done, plural(plan.done));
    return STATUS_OK;
}

/* A filter that was ignored would, with --prune, delete more than was meant. */
static const char *misuse(const struct arguments *given)
{
    bool of_one = given->undo || given->resumes || given->live;
    bool narrow = given->status || given->kind || given->project || given->search || given->limit;
    if (given->undo + given->resumes + given->live + given->spend + !!given->prune > 1)
        return "give only one of --undo, --resume, --live, --spend and --prune";
    if (of_one && !given->count)
        return "that needs a run's ID; `levi runs` lists them";
    if (given->count && (given->spend || given->prune))
        return "--spend and --prune take no ID";
    if (given->spend && narrow)
        return "--spend is narrowed only by --persona and --model";
    if ((given->count || given->prune) && (narrow || given->persona || given->model))
        return "filters do not apply to one run, or to --prune";
    return NULL;
}

enum status command_runs(const struct arguments *arguments)
{
    if (misuse(arguments))
        return output_error(STATUS_USAGE, "%s", misuse(arguments));
    if (arguments->spend) {
        runs_print_spend(arguments);
        return STATUS_OK;
    }
    if (!arguments->count)
        return arguments->prune ? prune(arguments) : list(arguments);
    int64_t id = text_whole(arguments->words[0], INT64_MAX);
    if (id < 0)
        return output_error(STATUS_USAGE, "\"%s\" is not a run's ID; --search looks for words",
                            arguments->words[0]);
    return arguments->undo      ? undo(id, arguments->json)
           : arguments->resumes ? ask_resume(arguments, id)
                                : runs_print_one(id, arguments);
}
