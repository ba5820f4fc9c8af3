/* The tool `minds`, and those of its actions that write a provider. */
#include "capabilities/config/config_tools.h"
#include "capabilities/config/minds.h"
#include "core/base/text.h"

/* A price is whole or absent, so no part of an old one stays beside a new one. */
static bool set_price(cJSON *fields, const cJSON *arguments, struct error *err)
{
    static const char *const names[][2] = {{"price_input", "price_in_per_m"},
                                           {"price_output", "price_out_per_m"},
                                           {"price_cache_read", "price_cache_read"},
                                           {"price_cache_write", "price_cache_write"}};
    for (size_t i = 0; i < COUNT(names); i++)
        json_set(fields, names[i][0], json_copy(json_get(arguments, names[i][1])));
    return !json_get(fields, "price_input") == !json_get(fields, "price_output") ||
           fail(err, "give both price_in_per_m and price_out_per_m, or neither");
}

static bool propose_mind(struct proposal *proposal, const cJSON *arguments, struct error *err)
{
    AUTO_JSON cJSON *body = action_new_body(provider_type, arguments, err);
    if (!body || !set_price(body, arguments, err))
        return false;
    json_set_text(body, "kind", json_filled(arguments, "provider"));
    json_set_text(body, "base_url", json_filled(arguments, "base"));
    json_set_text(body, "key_env", json_filled(arguments, "key"));
    json_set_text(body, "model", json_filled(arguments, "model"));
    json_set(body, "context", json_copy(json_get(arguments, "context")));
    proposal->in_person = true;
    buf_format(&proposal->summary, "register provider \"%s\"", json_text(body, "name"));
    return proposal_add(proposal, provider_type, json_copy(body), err);
}

static cJSON *facts_of_model(cJSON *provider, const char *id)
{
    if (!id || text_same(id, json_text(provider, "model")))
        return provider;
    cJSON *models = json_array_at(provider, "models"), *facts = json_find_by(models, "id", id);
    if (!facts)
        json_set_text(facts = json_push(models, json_object()), "id", id);
    return facts;
}

bool minds_repin(struct proposal *proposal, const cJSON *arguments, struct error *err)
{
    struct doc *doc = proposal_find(provider_type, json_filled(arguments, "name"), err);
    AUTO_JSON cJSON *body = doc ? json_copy(doc_saved(doc)) : NULL;
    if (!body || !set_price(facts_of_model(body, json_filled(arguments, "model")), arguments, err))
        return false;
    buf_format(&proposal->summary, "repin provider \"%s\"", doc->name);
    return proposal_add(proposal, provider_type, json_copy(body), err);
}

static bool propose_retirement(struct proposal *proposal, const cJSON *arguments, struct error *err)
{
    return action_retire(provider_type, proposal, arguments, err);
}

static bool changes(struct call *call, struct error *err)
{
    return action_changes(provider_type, NULL, call, err);
}

static const struct action *actions_for(const struct call *call)
{
    static const struct action actions[] = {
        {"register", {"name", "provider"}, propose_mind},
        {"check", .run = minds_check},
        {"search", .run = minds_search},
        {"list", .run = minds_list},
        {"assign", {"subject", "stall"}, minds_assign},
        {"unassign", {"subject"}, minds_assign},
        {"fuel", .run = minds_fuel},
        {"refill", {"subject", "usd"}, minds_refill},
        {"spend", .run = minds_spend},
        {"retire", {"name"}, propose_retirement},
        {"restore", {"name"}, propose_retirement},
        {"repin", {"name"}, minds_repin},
        {"changes", .run = changes},
        {0},
    };
    static const struct action unpriced[] = {{"repin", {"name"}, .run = minds_repin_as_listed},
                                             {0}};
    bool priced =
        json_get(call->arguments, "price_in_per_m") || json_get(call->arguments, "price_out_per_m");
    return text_same(json_text(call->arguments, "action"), "repin") && !priced ? unpriced : actions;
}

static bool weigh(struct call *call, struct error *err)
{
    return actions_weigh(actions_for(call), call, err);
}

static bool run(struct call *call, struct error *err)
{
    return actions_run(actions_for(call), call, err);
}

const struct toolset minds_tool = {
    "seeds/tools/minds",
    (const struct executor[]){{"minds", run, weigh, .saves = true}, {0}},
};
