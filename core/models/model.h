/*
 * What is known about a model. Each fact comes from the provider's document, else from its
 * server's list, else from the models.dev table. Nothing here makes a request.
 */
#pragma once

#include "core/chat/message.h"
#include "core/providers/endpoint.h"

struct model {
    long context, output; /* tokens; 0 when unknown */
    bool no_tools, no_sampling;
    bool priced;
    /* Dollars for a million tokens. Those for the cache fall back on `input`. */
    struct {
        double input, output, cache_read, cache_write;
    } price;
};

/* Of the endpoint's model, which may be NULL. */
struct model model_of(const struct endpoint *endpoint);
/* Fills in `usd`, or else sets `unpriced`. A figure that the provider billed stands. */
void model_price(const struct model *model, struct usage *usage);

/* Keeps a server's list, as from models.h, in the store. */
void model_learn_list(const struct endpoint *endpoint, const cJSON *models);
/* Whether the store's list for this server is missing, or older than a day. */
bool model_list_is_stale(const struct endpoint *endpoint);
/* The server refused tools for the endpoint's model. That holds until its list is next read. */
void model_learn_no_tools(const struct endpoint *endpoint);

/* Grows whenever this process learns something. */
unsigned long model_version(void);
