/* What the tests of providers share. */
#pragma once

#include "core/providers/exchange.h"
#include "tests/support/mock.h"

#define CHUNK(choice) "data: {\"choices\":[{" choice "}]}\n\n"
#define DELTA(delta) CHUNK("\"delta\":{" delta "}")
#define SAYS(text) DELTA("\"content\":\"" text "\"")
#define FINISH(reason) CHUNK("\"delta\":{},\"finish_reason\":\"" reason "\"")

/* Anthropic's events, Responses', Gemini's and Ollama's, in the spelling of `requoted`. */
#define EVENT(type, fields) "event: " type "\ndata: {'type':'" type "'," fields "}\n\n"
#define BLOCK(index, fields)                                                                       \
    EVENT("content_block_start", "'index':" #index ",'content_block':{" fields "}")
#define GROWS(index, fields) EVENT("content_block_delta", "'index':" #index ",'delta':{" fields "}")
#define STOPS(reason)                                                                              \
    EVENT("message_delta", "'delta':{'stop_reason':'" reason "'},'usage':{'output_tokens':4}")     \
    "data: {'type':'message_stop'}\n\n"
#define RESPONSE(type, fields) EVENT("response." type, fields)
#define PARTS(parts) "data: {'candidates':[{'content':{'parts':[" parts "]}}]}\n\n"
#define ENDS(reason) "data: {'candidates':[{'finishReason':'" reason "'}]}\n\n"
#define LINE(fields) "{'message':{" fields "},'done':false}\n"
#define LAST(reason)                                                                               \
    "{'done':true,'done_reason':'" reason "','prompt_eval_count':9,'eval_count':4}\n"

/* Empties the environment, so that nothing of the developer's is found. */
void forget_environment(void);
/* JSON with ' for ", and ~ for \". */
char *requoted(const char *text) ALLOCATES;
cJSON *loose_json(const char *text) ALLOCATES;
/* A provider named "p", from the other fields of its document in that spelling. */
struct endpoint *provider_with(const char *fields, ...) PRINTF(1, 2) ALLOCATES;
static inline void provider_release(struct endpoint **endpoint)
{
    endpoint_free(*endpoint);
}
#define AUTO_ENDPOINT __attribute__((cleanup(provider_release)))

/* The parts on one line: `text`, `(reasoning)`, `id:tool arguments` and `id=result`, with |. */
void describe_parts(struct buf *out, const struct message *message);
