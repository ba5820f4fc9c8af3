#include "panels/composer/export.h"

#include "core/formats/transcript.h"
#include "core/store/db.h"
#include "core/store/errand.h"
#include "panels/common/files.h"
#include "tui/shell/dialog.h"
#include "tui/shell/shell.h"

struct export_job {
    char *name, *path;
    struct conversation *conversation;
    struct doc persona; /* only its name, since the real one belongs to the loop */
    bool tried, written;
    struct error failure;
};

static void write_out(void *context)
{
    struct export_job *job = context;
    AUTO_BUF struct buf text = {0};
    transcript_write(&text, job->conversation, text_same(strrchr(job->path, '.'), ".json"));
    job->tried = true;
    job->written = files_write(job->path, buf_text(&text), text.length, &job->failure);
}

static void write_if_connected(void *context)
{
    struct error unused;
    if (db_writable(&unused))
        write_out(context);
}

static void report(void *context)
{
    AUTO_FREE struct export_job *job = context;
    /* Only the loop can read a store that cannot be written, and then a copy is most wanted. */
    if (!job->tried)
        write_out(job);
    if (job->written)
        shell_toast(TOAST_OK, "Wrote %s", job->name);
    else
        shell_toast(TOAST_ERROR, "Not exported: %s", job->failure.text);
    conversation_free(job->conversation);
    free(job->persona.name);
    free(job->name);
    free(job->path);
}

static bool start(int64_t id, const char *answer, struct error *err)
{
    AUTO_FREE char *name = text_trimmed(answer);
    AUTO_FREE char *path = files_new_path(name, err);
    struct conversation *conversation = path ? conversation_open(id, err) : NULL;
    if (!conversation)
        return false;
    struct export_job *job = xmalloc(sizeof *job);
    *job = (struct export_job){xstrdup(name), xstrdup(path), conversation};
    xreplace(&job->persona.name, conversation->persona->name);
    conversation->persona = &job->persona;
    errand_run(write_if_connected, report, job);
    return true;
}

static bool named(void *id, const char *answer, struct error *err)
{
    if (answer && !start(*(int64_t *)id, answer, err))
        return false;
    free(id);
    return true;
}

void export_conversation(int64_t id)
{
    AUTO_FREE char *name = xformat("conversation-%lld.md", (long long)id);
    int64_t *kept = xmalloc(sizeof *kept);
    *kept = id;
    dialog_prompt(&(struct prompt_dialog){
        "Export the conversation",
        "A name that ends in .json gets every branch as JSON; any other gets Markdown.", name,
        "file name", named, kept});
}
