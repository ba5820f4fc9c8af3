#include <math.h>

#include "capabilities/config/minds.h"
#include "core/base/text.h"
#include "core/chat/spend.h"
#include "core/store/db.h"
#include "core/store/errand.h"

/* NULL and "*" mean every persona. */
static bool is_subject(const struct doc *persona, const char *subject)
{
    return persona->revision &&
           (!subject || text_same(subject, "*") || text_same(subject, persona->name));
}

static bool check_subject(const char *subject, struct error *err)
{
    return !subject || text_same(subject, "*") || proposal_find(persona_type, subject, err);
}

bool minds_assign(struct proposal *proposal, const cJSON *arguments, struct error *err)
{
    bool lifting = text_same(json_text(arguments, "action"), "unassign");
    const char *subject = json_filled(arguments, "subject");
    const char *mind = lifting ? "auto" : json_filled(arguments, "stall");
    const char *model = lifting ? NULL : json_filled(arguments, "model");
    struct doc *provider = doc_find(provider_type, mind, NULL);
    if (provider && json_true(doc_saved(provider), "retired"))
        return fail(err, "provider \"%s\" is retired; restore it first", mind);
    if (!check_subject(subject, err))
        return false;
    if (text_same(subject, "*"))
        buf_format(&proposal->summary, "put every persona on provider \"%s\"", mind);
    else
        buf_format(&proposal->summary, "put persona \"%s\" on provider \"%s\"", subject, mind);
    struct docs personas = docs_of(persona_type);
    VEC_EACH (persona, personas) {
        if (!is_subject(*persona, subject))
            continue;
        cJSON *body = json_copy(doc_saved(*persona));
        /* One provider's model means nothing to another. */
        if (model || !text_same(json_text(body, "provider"), mind))
            json_set_text(body, "model", model);
        json_set_text(body, "provider", mind);
        if (!proposal_add(proposal, persona_type, body, err))
            return fail_in(err, "persona \"%s\"", (*persona)->name);
    }
    return true;
}

/* The meter counts in millionths, and sums of doubles would show a long tail. */
static double dollars(double amount)
{
    return round(amount * 1e6) / 1e6;
}

bool minds_refill(struct proposal *proposal, const cJSON *arguments, struct error *err)
{
    struct doc *persona = proposal_find(persona_type, json_filled(arguments, "subject"), err);
    if (!persona)
        return false;
    cJSON *body = json_copy(doc_saved(persona));
    double usd = json_number(arguments, "usd", 0), spent = spend_so_far(persona, body).usd;
    json_set_number(body, "cap_usd", dollars(json_number(body, "cap_usd", spent) + usd));
    buf_format(&proposal->summary, "give persona \"%s\" $%g more to spend", persona->name, usd);
    if (!json_get(doc_saved(persona), "cap_usd"))
        buf_put(&proposal->detail, "It had no cap in dollars, and now gets one.");
    return proposal_add(proposal, persona_type, body, err);
}

static void add_gauge(cJSON *rows, struct doc *persona, bool named)
{
    const cJSON *saved = doc_saved(persona);
    struct usage spent = spend_so_far(persona, saved);
    if (!named && !spent.input && !spend_is_capped(saved))
        return;
    cJSON *row = json_push(rows, json_object());
    json_set_text(row, "subject", persona->name);
    json_set_text(row, "stall", json_text(saved, "provider"));
    json_set_text(row, "per", json_text_or(saved, "cap_per", "total"));
    json_set_number(row, "spent_usd", spent.usd);
    json_set_number(row, "spent_tokens", (double)spent.input);
    json_set_bool(row, "capped", spend_is_capped(saved));
    if (json_set(row, "cap_usd", json_copy(json_get(saved, "cap_usd"))))
        json_set_number(row, "left_usd",
                        dollars(MAX(json_number(saved, "cap_usd", 0) - spent.usd, 0)));
    if (json_set(row, "cap_tokens", json_copy(json_get(saved, "cap_tokens"))))
        json_set_number(row, "left_tokens",
                        (double)MAX(json_long(saved, "cap_tokens", 0) - spent.input, 0));
}

bool minds_fuel(struct call *call, struct error *err)
{
    const char *subject = json_filled(call->arguments, "subject");
    if (!check_subject(subject, err))
        return false;
    cJSON *rows = json_array_at(call->result, "fuel");
    struct docs personas = docs_of(persona_type);
    VEC_EACH (persona, personas)
        if (is_subject(*persona, subject))
            add_gauge(rows, *persona, text_same(subject, (*persona)->name));
    return true;
}

struct tally {
    struct call *call; /* NULL once it has ended */
    char *persona;
    int64_t since;
    cJSON *rows;
};

static void add_up(void *context)
{
    struct tally *tally = context;
    tally->rows = spend_roll_up(tally->persona, tally->since);
}

static void put_spend(struct call *call, cJSON *rows)
{
    json_set(call->result, "spend", rows);
    double usd = 0, tokens = 0;
    JSON_EACH (row, rows) {
        usd += json_number(row, "usd", 0);
        tokens += json_number(row, "tokens", 0);
    }
    json_set_number(call->result, "usd", dollars(usd));
    json_set_number(call->result, "tokens", tokens);
    json_set_text(call->result, "note", "Tokens whose price was unknown add no dollars.");
}

static void added_up(void *context)
{
    AUTO_FREE struct tally *tally = context;
    free(tally->persona);
    if (!tally->call) {
        cJSON_Delete(tally->rows);
        return;
    }
    put_spend(tally->call, tally->rows);
    call_finish(tally->call, NULL);
}

static void leave_tally(void *tally)
{
    ((struct tally *)tally)->call = NULL;
}

bool minds_spend(struct call *call, struct error *err)
{
    const char *subject = json_filled(call->arguments, "subject");
    int64_t since = 0;
    if (!check_subject(subject, err) || !action_since(call->arguments, &since, err))
        return false;
    const struct doc *persona = doc_find(persona_type, subject, NULL);
    /* An errand could not read it. */
    if (!db_writable(NULL)) {
        put_spend(call, spend_roll_up(persona ? persona->id : NULL, since));
        return true;
    }
    struct tally *tally = xmalloc(sizeof *tally);
    *tally = (struct tally){call, persona ? xstrdup(persona->id) : NULL, since};
    call_defer(call, leave_tally, tally);
    errand_run(add_up, added_up, tally);
    return true;
}
