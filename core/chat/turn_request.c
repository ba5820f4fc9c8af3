#include "core/base/text.h"
#include "core/chat/conversation_write.h"
#include "core/chat/run.h"
#include "core/chat/summary.h"
#include "core/chat/turn_state.h"
#include "core/projects/project.h"
#include "core/runs/timeline.h"
#include "core/store/backlog.h"
#include "core/store/db.h"

enum { NEAR_PERCENT = 85, LONG_SYSTEM_BYTES = 128 << 10 };

static void summary_ended(void *context, const char *failure)
{
    struct turn *turn = context;
    turn->summary = NULL;
    if (turn->cancelled)
        return;
    if (turn->run && failure)
        timeline_note(turn->run, true, "Its old steps could not be summarised: %s", failure);
    else if (turn->run)
        timeline_note(turn->run, false, "From here on a summary stands for the first %zu messages.",
                      conversation_head(chat(turn))->first_kept);
    turn_send_request(turn);
}

bool turn_make_room(struct turn *turn)
{
    if (!chat(turn)->project || turn->summarised)
        return false;
    struct cut_plan plan = cut_plan(chat(turn), turn->model.context);
    if (plan.first_kept <= plan.first + 1)
        return false;
    struct turn_setup setup = turn->setup;
    setup.model = turn->endpoint->model;
    turn->summarised = true;
    turn->summary = summary_start(&setup, plan, summary_ended, turn);
    notify(turn);
    return true;
}

static bool is_near_limit(const struct turn *turn)
{
    long context = turn->model.context;
    return context && turn->charge.estimate.input > context * NEAR_PERCENT / 100;
}

/* A chat asks only at the start of a turn, and only if there are old turns to give up. */
static bool offers_cut(const struct turn *turn, const struct prompt *prompt, struct error *err)
{
    if (turn->fruitful || turn->setup.may_fill || chat(turn)->project || !is_near_limit(turn))
        return false;
    error_set(err, "this would take about %ld of the %ld tokens that %s can hold",
              turn->charge.estimate.input, turn->model.context, turn->endpoint->model);
    return conversation_last_asked(chat(turn), chat(turn)->length) > prompt->left_out;
}

static enum turn_outcome check_request(struct turn *turn, const struct prompt *prompt,
                                       struct error *err)
{
    const cJSON *authority = doc_authority(chat(turn)->persona, turn->setup.view);
    long limit = json_long(authority, "max_steps", TURN_STEPS);
    if (!authority)
        error_set(err, "its persona no longer exists");
    else if (turn->steps++ >= limit)
        error_set(err,
                  "stopped at the limit of %ld step%s; send a message to go on, or raise the "
                  "persona's max_steps",
                  limit, plural((size_t)limit));
    else if (!spend_allows(&turn->charge, authority, err))
        return TURN_NO_FUEL;
    else
        return offers_cut(turn, prompt, err) ? TURN_NEAR_LIMIT : TURN_DONE;
    return TURN_FAILED;
}

/* One transaction checks the caps and counts the request, since other processes share them. */
static enum turn_outcome admit(struct turn *turn, const struct prompt *prompt, int64_t *record,
                               struct error *err)
{
    struct doc *persona = chat(turn)->persona;
    int64_t known_run = turn->run;
    db_begin(DB_QUICK);
    enum turn_outcome verdict = check_request(turn, prompt, err);
    if (verdict == TURN_DONE) {
        if (!turn->run)
            turn->run = run_begin(turn->setup.caller, chat(turn), turn->endpoint->name,
                                  turn->endpoint->model);
        *record = prompt_record(prompt, turn->run);
        turn->charge.run = turn->run;
        spend_reserve(&turn->charge);
    }
    if (conversation_commit() || verdict != TURN_DONE)
        return verdict;
    turn->run = turn->charge.run = known_run;
    *record = turn->charge.row = 0;
    if (!spend_is_capped(doc_authority(persona, turn->setup.view)))
        return TURN_DONE;
    error_set(err, "persona \"%s\" has a cap, and the store cannot record what it spends",
              persona->name);
    return TURN_FAILED;
}

/* Asked before every request, since a project can be deleted, or a model refuse, midway. */
static enum turn_outcome check_project(const struct turn *turn, const struct prompt *prompt,
                                       struct error *err)
{
    struct view view = turn->setup.view;
    if (turn->setup.toolbox && chat(turn)->project != view.project) {
        error_set(err, "a conversation goes on only in the project where it began; start a new "
                       "one, or use `levi run PROJECT --continue`");
        return TURN_FAILED;
    }
    if (!view.project || !turn->setup.toolbox)
        return TURN_DONE;
    AUTO_FREE char *folder = project_folder(view, err);
    if (!folder)
        return TURN_FAILED;
    if (turn->tools_refused || turn->model.no_tools ||
        text_same(turn->endpoint->kind->name, "echo"))
        error_set(err,
                  "model \"%s\" cannot use tools, which a coding run needs; choose another, or "
                  "have `levi models` ask its server again",
                  turn->endpoint->model);
    else if (!json_first(prompt->tools))
        error_set(err, "persona \"%s\" may use no tools, and a coding run needs them",
                  chat(turn)->persona->name);
    else
        return TURN_DONE;
    return TURN_NO_TOOLS;
}

static void send_sealed(void *context)
{
    struct turn *turn = context;
    if (backlog_wait(send_sealed, turn))
        return;
    AUTO_PROMPT struct prompt prompt = turn->prompt;
    turn->prompt = (struct prompt){0};
    struct error err = {""};
    int64_t record = 0;
    enum turn_outcome verdict = admit(turn, &prompt, &record, &err);
    if (verdict == TURN_DONE)
        turn_start_exchange(turn, &prompt, record);
    else
        turn_finish(turn, verdict, err.text);
}

/* With a long system prompt, each step takes much of a frame. */
static void step_on(struct turn *turn, loop_fn *next)
{
    if (turn->prompt.system.text.length > LONG_SYSTEM_BYTES)
        timer_start(&turn->readying, 0, next, turn);
    else
        next(turn);
}

static void seal_prompt(void *context)
{
    struct turn *turn = context;
    prompt_seal(&turn->prompt);
    step_on(turn, send_sealed);
}

void turn_send_request(void *context)
{
    struct turn *turn = context;
    struct toolbox *toolbox = turn->setup.toolbox;
    if (backlog_wait(turn_send_request, turn))
        return;
    if (conversation_load_more(chat(turn), chat(turn)->length)) {
        timer_start(&turn->readying, 0, turn_send_request, turn);
        return;
    }
    if (toolbox && toolbox->ready &&
        !toolbox->ready(toolbox, &turn->readying, turn_send_request, turn))
        return;
    AUTO_PROMPT struct prompt prompt =
        prompt_next(chat(turn), chat(turn)->length, turn->setup.view, toolbox, turn->endpoint);
    turn->model = prompt.model;
    turn->charge = (struct charge){chat(turn)->persona, turn->endpoint, {prompt_tokens(&prompt)}};
    model_price(&turn->model, &turn->charge.estimate);
    struct error err = {""};
    enum turn_outcome verdict = check_project(turn, &prompt, &err);
    if (verdict == TURN_DONE && turn->setup.dry_run) {
        turn->setup.dry_run(turn->setup.context, &prompt);
        turn_finish(turn, TURN_DONE, "");
        return;
    }
    if (verdict == TURN_DONE && is_near_limit(turn) && turn_make_room(turn))
        return;
    if (verdict != TURN_DONE) {
        turn_finish(turn, verdict, err.text);
        return;
    }
    turn->prompt = prompt;
    prompt = (struct prompt){0};
    step_on(turn, seal_prompt);
}
