#include "capabilities/coding/coding.h"

#include "capabilities/coding/undo.h"
#include "core/base/text.h"
#include "core/store/db.h"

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

/* Every command holds, whatever name it was called by. */
bool coding_ran_commands(int64_t run)
{
    return db_run("SELECT 1 FROM holds WHERE run = ? AND tool = 'run_shell' AND"
                  " answer IN ('yes', '--yes', '--allow', 'allowance')",
                  DB_INT(run));
}

char *coding_summary(int64_t run)
{
    AUTO_JSON cJSON *files = undo_files(run);
    size_t count = json_count(files);
    long added = 0, removed = 0;
    JSON_EACH (file, files) {
        added += json_long(file, "added", 0);
        removed += json_long(file, "removed", 0);
    }
    if (!count)
        return xstrdup(coding_ran_commands(run) ? "No file was changed, unless by a command."
                                                : "No file was changed.");
    return xformat("Changed %zu file%s, +%ld -%ld.%s", count, plural(count), added, removed,
                   coding_ran_commands(run) ? " Undo does not cover what commands did." : "");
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
