/* ask and code: a job, which the action waits for. */
#include "capabilities/automation/actions/deed.h"
#include "capabilities/coding/coding.h"
#include "capabilities/job.h"
#include "capabilities/policy.h"
#include "capabilities/pool.h"
#include "core/base/text.h"
#include "core/chat/run.h"

enum { MOST_NESTED = 3 };

struct errand {
    struct call *call;
    struct job_setup setup;
    char *message, *origin;
    cJSON *only;
    struct seat seat;
    struct job *job;
    int depth; /* how many such turns wait for this one */
    bool cause_noted;
};

static VEC(struct errand *) errands;

static int depth_of(const struct caller *caller)
{
    VEC_EACH (errand, errands)
        if ((*errand)->job && &(*errand)->job->caller == caller)
            return (*errand)->depth + 1;
    return 0;
}

static bool find_documents(const struct deed *deed, struct job_setup *setup, struct error *err)
{
    const char *project = json_text(deed->props, "project");
    const char *persona = json_text(deed->props, "persona");
    if (project && !(setup->project = doc_find(project_type, project, NULL)))
        return fail(err, "there is no project \"%s\"", project);
    if (!persona)
        setup->persona = job_persona(setup->project, err);
    else if (!(setup->persona = doc_find(persona_type, persona, NULL)))
        return fail(err, "there is no persona \"%s\"", persona);
    return setup->persona && (setup->persona->revision ||
                              fail(err, "persona \"%s\" is not saved yet", setup->persona->name));
}

/* The tools that both have, so that a persona gains none by asking another. */
static cJSON *shared_tools(const struct caller *asker, const struct job_setup *setup)
{
    struct caller one = *asker;
    one.view.project = setup->project;
    struct caller other = {.persona = setup->persona, .view.project = setup->project};
    AUTO_POLICY struct policy asking = policy_of(&one);
    AUTO_POLICY struct policy asked = policy_of(&other);
    cJSON *names = json_array();
    struct tools tools = policy_candidates(&asked);
    VEC_EACH (tool, tools)
        if (policy_allows(&asked, tool, NULL) && policy_allows(&asking, tool, NULL))
            json_push(names, json_string(tool->name));
    return names;
}

static void stop(void *state)
{
    AUTO_FREE struct errand *errand = state;
    for (size_t i = errands.count; i--;)
        if (errands.at[i] == errand)
            VEC_REMOVE(errands, i);
    job_free(errand->job);
    pool_leave(&errand->seat);
    cJSON_Delete(errand->only);
    free(errand->message);
    free(errand->origin);
}

static void changed(struct job *job)
{
    struct errand *errand = job->setup.context;
    if (!job->run || errand->cause_noted)
        return;
    errand->cause_noted = errand->call->acted = true;
    run_set_cause(job->run, errand->call->run);
}

static void ended(struct job *job)
{
    struct call *call = ((struct errand *)job->setup.context)->call;
    changed(job);
    if (job->result.outcome != TURN_DONE) {
        call_finish(call, job->result.outcome == TURN_CANCELLED ? "its turn was cancelled"
                                                                : job->result.problem.text);
        return;
    }
    AUTO_FREE char *reply = message_text(conversation_head(job->conversation));
    json_set_text(call->result, "text", reply);
    json_set_number(call->result, "run", (double)job->run);
    if (job->setup.project) {
        AUTO_FREE char *summary = coding_summary(job->run);
        json_set_text(call->result, "changes", summary);
    }
    call_finish(call, NULL);
}

static void begin(void *context)
{
    struct errand *errand = context;
    struct error err;
    errand->job = job_start(&errand->setup, message_saying(errand->message), &err);
    if (!errand->job)
        call_finish(errand->call, err.text);
}

static bool run(const struct deed *deed, struct error *err)
{
    struct call *call = deed->call;
    const struct caller *caller = call->caller;
    struct errand *errand = xmalloc(sizeof *errand);
    *errand = (struct errand){
        call,
        {.aside = true,
         .consent = caller->consent,
         .allow = deed_is_called(deed) ? 0 : caller->allow,
         .app = caller->app,
         .changed = changed,
         .ended = ended},
        deed_text(deed, "message"),
        xstrdup(deed_is_called(deed) ? "action" : caller_name(caller)),
        .depth = depth_of(caller),
    };
    call_defer(call, stop, errand);
    if (!find_documents(deed, &errand->setup, err))
        return false;
    if (text_blank(errand->message))
        return fail(err, "the message is empty");
    if (deed_is_called(deed) && caller_is_agent(caller))
        errand->only = shared_tools(caller, &errand->setup);
    errand->setup.only = errand->only;
    errand->setup.origin = errand->origin;
    errand->setup.context = errand;
    errand->setup.seat = caller->conversation ? caller->seat : &errand->seat;
    VEC_PUSH(errands, errand);
    if (!caller->conversation)
        return pool_enter(&errand->seat, caller->app, begin, errand, err);
    /* It stands in for the turn that waits for it. Queued behind that, it might never begin. */
    timer_start(&call->timer, 0, begin, errand);
    return true;
}

static bool weigh(const struct deed *deed, struct error *err)
{
    struct job_setup setup = {0};
    if (depth_of(deed->call->caller) >= MOST_NESTED)
        return fail(err, "%d personas already wait for one another; answer without this",
                    MOST_NESTED + 1);
    if (!find_documents(deed, &setup, err))
        return false;
    struct hold *hold = &deed->call->hold;
    buf_format(&hold->summary, "ask persona \"%s\"", setup.persona->name);
    if (setup.project)
        buf_format(&hold->summary, " to work in project \"%s\"", setup.project->name);
    AUTO_FREE char *message = deed_text(deed, "message");
    buf_put(&hold->detail, message);
    hold->complete = true;
    return true;
}

const struct action_type ask_action = {"ask", run, weigh}, code_action = {"code", run, weigh};
