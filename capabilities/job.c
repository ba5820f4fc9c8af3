#include "capabilities/job.h"

#include "capabilities/notice.h"
#include "core/docs/seeds.h"
#include "core/projects/project.h"
#include "core/store/db.h"

#define STARTER "programmer"

struct observer {
    loop_fn *changed;
    void *context;
};

static VEC(struct job *) jobs;
static VEC(struct observer) observers;

struct jobs jobs_all(void)
{
    return (struct jobs){jobs.at, jobs.count};
}

void jobs_observe(loop_fn *changed, void *context)
{
    VEC_PUSH(observers, (struct observer){changed, context});
}

static void tell_observers(void)
{
    VEC_EACH (observer, observers)
        observer->changed(observer->context);
}

static void turn_changed(void *context)
{
    struct job *job = context;
    job->run = turn_run(job->turn);
    if (job->setup.changed)
        job->setup.changed(job);
    tell_observers();
}

static bool tries_again(struct job *job, const struct turn_result *result)
{
    bool full = result->outcome == TURN_NEAR_LIMIT;
    if (!full && result->outcome != TURN_WOULD_MOVE)
        return false;
    if (job->setup.may_go_on ? !job->setup.may_go_on(job, result) : !full)
        return false;
    /* A resumed run was given up as its turn ended, and must be claimed afresh. */
    if (job->turn_setup.run && !resume_reclaim(job->turn_setup.run))
        return false;
    *(full ? &job->turn_setup.may_fill : &job->turn_setup.may_move) = true;
    job->turn =
        turn_start(&job->turn_setup, result->message ? message_share(result->message) : NULL);
    return true;
}

static void turn_ended(void *context, const struct turn_result *result)
{
    struct job *job = context;
    if (tries_again(job, result))
        return;
    job->turn = NULL;
    job->run = result->run;
    job->result = *result;
    job->result.message = NULL;
    caller_forget(&job->caller);
    tell_observers();
    if (job->setup.ended)
        job->setup.ended(job);
}

static void show_request(void *context, const struct prompt *prompt)
{
    const struct job *job = context;
    job->setup.dry_run(job->setup.context, prompt);
}

/* `turn` has the conversation, and what a resumed run adds. */
static struct job *launch(const struct job_setup *setup, struct turn_setup turn, const char *model,
                          struct message *message)
{
    struct conversation *conversation = turn.conversation;
    struct job *job = xmalloc(sizeof *job);
    *job = (struct job){
        .caller = {.persona = conversation->persona,
                   .view = {.project = conversation->project, .app = conversation->app},
                   .consent = setup->consent,
                   .allow = setup->allow,
                   .conversation = conversation,
                   .app = conversation->app,
                   .only = setup->only,
                   .lent = setup->lent,
                   .seat = setup->seat,
                   .progressed = setup->progressed},
        .setup = *setup,
        .conversation = conversation,
        .run = turn.run,
    };
    xreplace(&job->model, setup->model ? setup->model : model);
    turn.view = job->caller.view;
    turn.toolbox = caller_toolbox(&job->caller);
    conversation->sampling = setup->sampling;
    turn.caller = setup->origin;
    turn.model = job->model;
    turn.may_move = setup->may_move;
    turn.dry_run = setup->dry_run ? show_request : NULL;
    turn.changed = turn_changed;
    turn.ended = turn_ended;
    turn.context = job;
    job->turn_setup = turn;

    AUTO_INSTRUCTIONS struct instructions instructions = project_instructions(turn.view);
    if (instructions.problem)
        notice("%s", instructions.problem);
    job->turn = turn_start(&turn, message);
    VEC_PUSH(jobs, job);
    tell_observers();
    return job;
}

static struct conversation *open_own(const struct job_setup *setup, struct error *err)
{
    struct conversation *conversation = conversation_open(setup->conversation, err);
    if (!conversation || !setup->app ||
        (conversation->app == setup->app && conversation->kind != CONVERSATION_EXCERPT))
        return conversation;
    conversation_free(conversation);
    error_set(err, CONVERSATION_ABSENT, (long long)setup->conversation);
    return NULL;
}

static struct conversation *choose_conversation(const struct job_setup *setup, struct error *err)
{
    if (setup->conversation)
        return open_own(setup, err);
    struct doc *persona = setup->persona ? setup->persona : job_persona(setup->project, err);
    if (!persona)
        return NULL;
    struct conversation *conversation =
        conversation_new(persona, setup->earlier               ? CONVERSATION_EXCERPT
                                  : setup->aside || setup->app ? CONVERSATION_ASIDE
                                                               : CONVERSATION_CHAT);
    if (setup->earlier)
        conversation->earlier = *setup->earlier;
    conversation->app = setup->app;
    conversation->project = setup->project;
    return conversation;
}

struct job *job_start(const struct job_setup *setup, struct message *message, struct error *err)
{
    struct conversation *conversation = choose_conversation(setup, err);
    struct view view = {.project = conversation ? conversation->project : NULL};
    AUTO_FREE char *folder = view.project ? project_folder(view, err) : NULL;
    if (!conversation || (view.project && !folder)) {
        conversation_free(conversation);
        message_free(message);
        return NULL;
    }
    if (setup->dry_run)
        conversation->kind = CONVERSATION_PRIVATE;
    if (conversation->earlier.count && message->role == ROLE_TOOL)
        conversation_add(conversation,
                         message_copy(conversation->earlier.at[--conversation->earlier.count]));
    return launch(setup, (struct turn_setup){.conversation = conversation}, NULL, message);
}

struct job *job_resume(const struct job_setup *setup, int64_t run, struct error *err)
{
    struct turn_setup turn = {0};
    AUTO_FREE char *model = NULL;
    return resume_claim(run, &turn, &model, err) ? launch(setup, turn, model, NULL) : NULL;
}

void job_cancel(struct job *job)
{
    job_stop(job, OPERATOR_CANCELLED);
}

void job_stop(struct job *job, const char *why)
{
    if (job->turn)
        turn_stop(job->turn, why);
}

void job_free(struct job *job)
{
    if (!job)
        return;
    job->setup = (struct job_setup){0};
    job->caller.progressed = NULL;
    job_stop(job, CALLER_GONE);
    VEC_DROP(jobs, job);
    conversation_free(job->conversation);
    free(job->model);
    free(job);
    tell_observers();
}

struct doc *job_persona(struct doc *project, struct error *err)
{
    const char *name = project ? json_text(doc_saved(project), "persona") : NULL;
    if (name)
        return doc_find(persona_type, name, err);
    error_set(err, "the persona \"" STARTER "\" has been deleted; name another, for the run or in "
                   "the project");
    return seeds_find(persona_type, STARTER);
}

int64_t job_latest(const struct doc *project, const struct doc *persona)
{
    return db_run("SELECT id FROM conversations WHERE project IS ?1 AND kind = ?2"
                  " AND (?3 IS NULL OR persona = ?3) ORDER BY time DESC, id DESC LIMIT 1",
                  DB_TEXT(project ? project->id : NULL), DB_INT(CONVERSATION_CHAT),
                  DB_TEXT(persona ? persona->id : NULL));
}
