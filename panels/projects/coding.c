#include "panels/projects/coding.h"

#include "capabilities/coding/undo.h"
#include "panels/composer/composer.h"
#include "tui/shell/dialog.h"

static struct chat *begin(struct doc *project, struct doc *persona)
{
    struct chat *old = chat_current();
    struct chat *chat = chat_begin_in(project, persona);
    if (old && chat_project(old) && chat_is_empty(old) && !chat_busy(old))
        chat_close(old);
    return chat;
}

struct chat *coding_prepare(struct doc *project)
{
    struct chat *now = chat_current();
    if (now && chat_project(now) == project && chat_is_empty(now) && !chat_busy(now))
        return now;
    struct error err;
    struct doc *persona = job_persona(project, &err);
    if (!persona)
        shell_toast(TOAST_ERROR, "%s", err.text);
    return persona ? begin(project, persona) : NULL;
}

static void persona_picked(void *project, const struct pick *pick)
{
    struct doc *persona = pick ? doc_find(persona_type, pick->label, NULL) : NULL;
    if (persona)
        begin(project, persona);
}

void coding_pick_persona(void)
{
    const struct chat *chat = chat_current();
    struct panel *picker = dialog_pick(&(struct picker_dialog){
        "Who does the work?", .done = persona_picked, .context = chat_project(chat)});
    coding_offer_personas(picker, chat_persona(chat)->name);
}

void coding_offer_personas(struct panel *picker, const char *current)
{
    struct docs personas = docs_of(persona_type);
    VEC_EACH (persona, personas)
        if ((*persona)->revision)
            picker_add(picker, &(struct pick){(*persona)->name,
                                              json_text(doc_saved(*persona), "description")});
    picker_select(picker, current);
}

/* A job or another process may have gone on in it, and a follow-up must not branch off before. */
static void catch_up(int64_t conversation)
{
    struct chat *chat = conversation ? chat_find(conversation) : NULL;
    if (chat && !chat_busy(chat))
        chat_reload(chat);
}

void coding_watch(int64_t conversation)
{
    struct error err;
    catch_up(conversation);
    if (chat_resume(conversation, &err))
        shell_open(&composer_panel, NULL, true);
    else
        shell_toast(TOAST_ERROR, "%s", err.text);
}

/* What changed comes before the problem, which may be too long for the footer. */
static void announce(const struct conversation *conversation, const struct turn_result *result,
                     const char *changes)
{
    const char *name =
        (conversation->project ? conversation->project : conversation->persona)->name;
    if (result->outcome == TURN_DONE)
        shell_toast(TOAST_OK, "%s: done. %s", name, changes);
    else if (result->outcome == TURN_CANCELLED)
        shell_toast(TOAST_INFO, "%s: cancelled. %s", name, changes);
    else if (result->run)
        shell_toast(TOAST_ERROR, "%s: failed. %s %s", name, changes, result->problem.text);
    else
        shell_toast(TOAST_ERROR, "%s: not started: %s", name, result->problem.text);
}

void coding_chat_ended(struct chat *chat, const struct turn_result *result)
{
    AUTO_FREE char *changes = coding_summary(result->run);
    announce(chat->conversation, result, changes);
    if (!result->fruitless)
        chat_note(chat, false, "%s%s", changes,
                  undo_pending(result->run) ? keys_in(" {composer.undo} undoes the edits.") : "");
}

void coding_job_ended(struct job *job)
{
    AUTO_FREE char *changes = job->conversation->project ? coding_summary(job->run) : xstrdup("");
    announce(job->conversation, &job->result, changes);
    catch_up(job->conversation->id);
    job_free(job);
}

size_t coding_count(const struct doc *project)
{
    size_t count = 0;
    struct chats chats = chats_all();
    VEC_EACH (chat, chats)
        count +=
            (*chat)->turn && chat_project(*chat) && (!project || chat_project(*chat) == project);
    struct jobs jobs = jobs_all();
    VEC_EACH (job, jobs)
        count += (*job)->turn && (!project || (*job)->conversation->project == project);
    return count;
}

/* With 0, any that is running. */
static struct job *job_in(int64_t conversation)
{
    struct jobs jobs = jobs_all();
    VEC_EACH (job, jobs)
        if ((*job)->turn && (!conversation || (*job)->conversation->id == conversation))
            return *job;
    return NULL;
}

bool coding_resumed_in(const struct chat *chat)
{
    return chat->conversation->id && job_in(chat->conversation->id);
}

bool coding_cancel(int64_t conversation)
{
    struct chat *chat = conversation ? chat_find(conversation) : NULL;
    struct job *job = conversation ? job_in(conversation) : NULL;
    bool busy = chat && chat_busy(chat);
    if (busy)
        chat_cancel(chat);
    if (job)
        job_cancel(job);
    return busy || job;
}

void coding_cancel_jobs(void)
{
    for (struct job *job; (job = job_in(0));)
        job_cancel(job);
}
