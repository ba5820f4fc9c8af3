/*
 * What is known about a model. Each fact comes from the provider's document, else from its
 * server's list, else from the models.dev table. Nothing here makes a request.
 */
#pragma once

#include "core/chat/message.h"
#include "core/providers/endpoint.h"

enum model_source { MODEL_UNKNOWN, MODEL_BUILT_IN, MODEL_DOCUMENT, MODEL_SERVER, MODEL_TABLE };

struct model {
    long context, output; /* tokens; 0 when unknown */
    bool no_tools, no_sampling;
    bool priced;
    /* Dollars for a million tokens. Those for the cache fall back on `input`. */
    struct {
        double input, output, cache_read, cache_write;
    } price;
    struct {
        enum model_source context, output, tools, sampling, price;
    } from;
};

/* Of the endpoint's model, which may be NULL. Costs a few look-ups, however much is stored. */
struct model model_of(const struct endpoint *endpoint);
/* The saved and approved document that the endpoint was made from, or NULL. */
const cJSON *model_document(const struct endpoint *endpoint);
/* Of the model `id`, with `provider` as its document. Either may be NULL. */
struct model model_under(const cJSON *provider, const struct endpoint *endpoint, const char *id);
/* Such as "$3 in, $15 out", "free" or "price unknown". */
char *model_price_words(const struct model *model) ALLOCATES;
/* "document", "server", "models.dev" or "built in"; NULL for MODEL_UNKNOWN. */
const char *model_source_name(enum model_source source);
/* Fills in `usd`, or else sets `unpriced`. A figure that the provider billed stands. */
void model_price(const struct model *model, struct usage *usage);

/* Keeps a server's list, as from models.h, in the store. */
void model_learn_list(const struct endpoint *endpoint, const cJSON *models);
/* The same for a list that nobody asked to see, which leaves a day's refusals of tools standing. */
void model_refresh_list(const struct endpoint *endpoint, const cJSON *models);
/* The ids in the store's list for this server, in order; NULL without one. The caller owns them. */
cJSON *model_list(const struct endpoint *endpoint);
/* The first of them, or NULL. The caller owns it. */
char *model_default(const struct endpoint *endpoint);
/* That list, and then the other ids that the document `provider` names. It may be NULL. */
cJSON *model_ids(const cJSON *provider, const struct endpoint *endpoint) ALLOCATES;
/* Whether the store's list for this server is missing, or older than that. */
bool model_list_is_stale(const struct endpoint *endpoint, int64_t age_ms);
/* The server refused tools for the endpoint's model. That holds until model_learn_list. */
void model_learn_no_tools(const struct endpoint *endpoint);
