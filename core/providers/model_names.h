/* What a model's id reveals. A gateway's "openai/" in front does not count. */
#pragma once

#include <stdbool.h>

/* False for embedding, speech, image and moderation models. */
bool model_chats(const char *id);
/* One of OpenAI's reasoning models, which refuse sampling settings. */
bool model_reasons(const char *id);

/* How Chat Completions lets a model use tools. */
enum tool_use { TOOLS_FREELY, TOOLS_WITHOUT_REASONING, TOOLS_NEVER };
enum tool_use model_tool_use(const char *id);

/* Higher for a better default among OpenAI's general chat models; 0 for any other model. */
long model_merit(const char *id);
