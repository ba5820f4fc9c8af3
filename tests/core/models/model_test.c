#include "core/models/model.h"

#include "tests/core/docs/scratch.h"

#define LAB "{'name':'lab','kind':'compatible','base_url':'http://lab.invalid/v1'}"

static struct endpoint *endpoint_from(const char *json)
{
    AUTO_JSON cJSON *body = scratch_json(json);
    return endpoint_from_document(body);
}

static void learn(const struct endpoint *endpoint, const char *json)
{
    AUTO_JSON cJSON *models = scratch_json(json);
    model_learn_list(endpoint, models);
}

Test(model, cached_tokens_have_their_own_rates_and_a_bill_stands)
{
    struct model model = {.priced = true, .price = {2, 10, 0.5, 4}};
    struct usage usage = {1000000, 100000, .cached = 400000, .written = 100000};
    model_price(&model, &usage);
    cr_assert_float_eq(usage.usd, 1 + 1 + 0.2 + 0.4, 1e-9);

    usage = (struct usage){1000, 1000, .usd = 7, .billed = true};
    model_price(&(struct model){0}, &usage);
    cr_assert(!usage.unpriced && usage.usd > 6.9);
    usage.billed = false;
    model_price(&(struct model){0}, &usage);
    cr_assert(usage.unpriced);
}

Test(model, a_refusal_of_tools_holds_until_the_list_is_read_again)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    struct endpoint *lab = endpoint_from(LAB);
    cr_assert(model_list_is_stale(lab, 60000));
    learn(lab, "[{'id':'a','context':10,'tools':true,'price':{'input':-1,'output':-1}}]");
    cr_assert(!model_list_is_stale(lab, 60000));
    cr_assert_eq(model_of(lab).context, 10);
    cr_assert(!model_of(lab).priced);

    xreplace(&lab->model, "a");
    model_learn_no_tools(lab);
    cr_assert(model_of(lab).no_tools);
    learn(lab, "[{'id':'b'}]");
    cr_assert(!model_of(lab).no_tools && !model_of(lab).context);
    endpoint_free(lab);
}

Test(model, a_document_prices_only_its_own_server)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    struct doc *doc = scratch_saved(provider_type, "lab",
                                    "{'base_url':'http://other.invalid/v1','price_input':0,"
                                    "'price_output':0}");
    struct endpoint *namesake = endpoint_from(LAB), *own = endpoint_from_document(doc_saved(doc));
    cr_assert(model_of(own).priced);
    cr_assert(!model_of(namesake).priced);
    endpoint_free(namesake);
    endpoint_free(own);
}
