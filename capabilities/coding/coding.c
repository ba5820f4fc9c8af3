#include "capabilities/coding/coding.h"

#include "core/base/text.h"
#include "core/chat/toolbox.h"
#include "core/store/db.h"

const struct toolset *const coding_toolsets[] = {&find_tools, &file_tools, &shell_tools, NULL};

bool coding_implied(const cJSON *persona, struct view view)
{
    return view.project;
}

bool coding_available(const struct tool *tool, struct view view, struct error *err)
{
    return view.project || fail(err,
                                "%s works only in a project; the operator starts a run in the "
                                "Projects tab, or with `levi run`",
                                tool->name);
}

cJSON *coding_changes(int64_t run)
{
    /* The bare column comes from the row with min(id): a file that it made stays "created". */
    AUTO_QUERY struct query query = db_query(
        "SELECT json_extract(data, '$.path') AS path, json_extract(data, '$.change'),"
        " sum(json_extract(data, '$.added')), sum(json_extract(data, '$.removed')), min(id)"
        " FROM events WHERE run = ? AND kind = 'file'"
        " AND json_extract(data, '$.change') IN ('created', 'changed')"
        " GROUP BY path ORDER BY path",
        DB_INT(run));
    cJSON *files = json_array();
    while (db_row(&query)) {
        cJSON *file = json_push(files, json_object());
        json_set_text(file, "path", db_text(&query, 0));
        json_set_text(file, "change", db_text(&query, 1));
        json_set_number(file, "added", (double)db_int(&query, 2));
        json_set_number(file, "removed", (double)db_int(&query, 3));
    }
    return files;
}

static bool ran_commands(int64_t run)
{
    /* Counted from the calls, since one that a crash cut off has no result. */
    return db_run(
               "SELECT sum(iif(kind = 'call', 1, -(json_extract(data, '$.answer') LIKE ? || '%')))"
               " FROM events WHERE run = ? AND kind IN ('call', 'result')"
               " AND json_extract(data, '$.tool') = 'run_shell'",
               DB_TEXT(NOT_DONE), DB_INT(run)) > 0;
}

char *coding_summary(int64_t run)
{
    AUTO_JSON cJSON *files = coding_changes(run);
    size_t count = json_count(files);
    long added = 0, removed = 0;
    JSON_EACH (file, files) {
        added += json_long(file, "added", 0);
        removed += json_long(file, "removed", 0);
    }
    if (!count)
        return xstrdup(ran_commands(run) ? "No file was changed, unless by a command."
                                         : "No file was changed.");
    return xformat("Changed %zu file%s, +%ld -%ld.%s", count, plural(count), added, removed,
                   ran_commands(run) ? " Undo does not cover what commands did." : "");
}

cJSON *coding_output(int64_t run, int64_t *last)
{
    AUTO_QUERY struct query query =
        db_query("SELECT id, iif(kind = 'output', json_extract(data, '$.text'), NULL) FROM events"
                 " WHERE run = ? AND id > ? ORDER BY id",
                 DB_INT(run), DB_INT(*last));
    cJSON *texts = json_array();
    while (db_row(&query)) {
        *last = db_int(&query, 0);
        if (db_text(&query, 1))
            json_push(texts, json_string(db_text(&query, 1)));
    }
    return texts;
}
