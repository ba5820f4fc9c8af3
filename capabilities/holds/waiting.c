#include "capabilities/holds/waiting.h"

#include "capabilities/gate.h"
#include "core/base/text.h"
#include "core/loop/observers.h"
#include "core/runs/follow.h"
#include "core/runs/runs.h"
#include "core/store/peers.h"

/* For each app, so that one cannot bury the questions of the rest. */
enum { MOST_WAITING = 100 };

/* One of this process's holds. */
struct offered {
    struct call *call;
    int64_t id;
    struct doc *app;
    char *digest;  /* of what was stored */
    char *refusal; /* why it cannot wait, or NULL */
    struct timer expiring;
};

static int64_t patience;
static VEC(struct offered *) offers;

static struct stored_holds elsewhere;
static struct observers observers;

static void refuse(struct call *call, const char *why)
{
    gate_release(call);
    call_finish(call, why);
}

static void obey(const struct offered *offer)
{
    struct call *call = offer->call;
    AUTO_JSON cJSON *verdict = stored_verdict(call->run, offer->id);
    bool yes = text_same(json_text(verdict, "answer"), "yes");
    if (!verdict) {
        call_finish(call, "its hold is no longer in the store; ask again");
    } else if (yes && !text_same(json_text(verdict, "saw"), offer->digest)) {
        refuse(call, "the operator was shown something else, so the yes does not cover it; ask "
                     "again");
    } else {
        call->vouched = json_true(verdict, "vouched");
        gate_release(call);
        gate_answer(call, yes, json_text(verdict, "reason"));
    }
}

static void expire(void *context)
{
    const struct offered *offer = context;
    AUTO_BUF struct buf why = {0};
    if (offer->refusal) {
        buf_put(&why, offer->refusal);
        call_finish(offer->call, why.data);
    } else if (stored_expire(offer->call->run, offer->id)) {
        buf_put(&why, "the hold expired, since the operator gave no answer within ");
        runs_put_ms(&why, patience);
        buf_put(&why, "; ask again when they are there");
        refuse(offer->call, why.data);
    } else {
        obey(offer);
    }
}

static bool has_room(const struct doc *app, struct error *err)
{
    size_t count = 0;
    VEC_EACH (offer, offers)
        count += (*offer)->app == app && !(*offer)->refusal;
    return count < MOST_WAITING ||
           fail(err, "%d already do, which is the limit; ask again later", MOST_WAITING);
}

static void put_up(struct call *call)
{
    struct offered *offer = xmalloc(sizeof *offer);
    *offer = (struct offered){call, call->hold_id, call->caller->app};
    struct error err;
    AUTO_JSON cJSON *shown = gate_shown(call);
    if (has_room(offer->app, &err) && stored_offer(offer->id, loop_wall() + patience, &err))
        offer->digest = stored_digest(shown);
    else
        offer->refusal = xformat("it cannot wait for the operator's yes: %s", err.text);
    timer_start(&offer->expiring, offer->refusal ? 0 : patience, expire, offer);
    VEC_PUSH(offers, offer);
}

static void take_down(size_t at)
{
    AUTO_FREE struct offered *offer = offers.at[at];
    VEC_REMOVE(offers, at);
    stored_withdraw(offer->id);
    timer_stop(&offer->expiring);
    free(offer->digest);
    free(offer->refusal);
}

/* The offers are the gate's holds, in the same order. */
static void follow_gate(void *context)
{
    struct holds held = gate_holds();
    for (size_t i = 0; i < offers.count;) {
        if (i < held.count && offers.at[i]->call == held.at[i])
            i++;
        else
            take_down(i);
    }
    while (offers.count < held.count)
        put_up(held.at[offers.count]);
    peers_poke();
}

void holds_publish(int64_t patience_ms)
{
    patience = patience_ms;
    stored_sweep();
    gate_observe(follow_gate, NULL);
}

static void look_elsewhere(void *context)
{
    /* Only a follower hears of a process's death. */
    static struct follower follower = {look_elsewhere};
    static struct timer expiring;
    struct stored_holds before = elsewhere, all = {0};
    stored_list(&all);
    elsewhere = (struct stored_holds){0};
    int64_t soonest = INT64_MAX;
    bool same = true;
    VEC_EACH (hold, all) {
        if (text_same(hold->owner, peers_name()))
            continue;
        same = same && elsewhere.count < before.count && before.at[elsewhere.count].id == hold->id;
        soonest = MIN(soonest, hold->expires);
        VEC_PUSH(elsewhere, *hold);
        follow_start(&follower);
        peers_await_end(hold->owner);
    }
    same = same && elsewhere.count == before.count;
    VEC_FREE(all);
    VEC_FREE(before);
    if (elsewhere.count) {
        timer_start(&expiring, MAX(soonest - loop_wall(), 0) + 1, look_elsewhere, NULL);
    } else {
        timer_stop(&expiring);
        follow_stop(&follower);
    }
    if (!same)
        observers_tell(&observers);
}

void holds_collect(void)
{
    /* One answer may end or raise others, so each look starts again. */
    for (size_t i = 0; i < offers.count;) {
        if (offers.at[i]->refusal || stored_is_offered(offers.at[i]->id)) {
            i++;
        } else {
            obey(offers.at[i]);
            i = 0;
        }
    }
    if (observers.count)
        look_elsewhere(NULL);
}

void holds_observe(loop_fn *changed, void *context)
{
    if (!observers.count)
        look_elsewhere(NULL);
    observers_add(&observers, changed, context);
    gate_observe(changed, context);
}

const struct stored_holds *holds_elsewhere(void)
{
    return &elsewhere;
}

struct holds_tally holds_tally(void)
{
    struct holds held = gate_holds();
    int64_t ours = held.count ? held.at[0]->held_at : 0;
    int64_t theirs = elsewhere.count ? elsewhere.at[0].time : 0;
    return (struct holds_tally){held.count + elsewhere.count,
                                ours && theirs ? MIN(ours, theirs) : ours + theirs};
}
