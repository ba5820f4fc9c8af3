/* What a model's id reveals. A gateway's "openai/" in front does not count. */
#pragma once

#include <stdbool.h>

/* False for embedding, speech, image and moderation models. */
bool model_chats(const char *id);
/* One of OpenAI's reasoning models, which refuse sampling settings. */
bool model_reasons(const char *id);

bool model_is_claude(const char *id);
/* 406 for claude-sonnet-4-6, however a gateway spells it; 0 for another family. */
long model_claude_version(const char *id);
/* The same for Gemini, whose "-latest" aliases count as the newest of all. */
long model_gemini_version(const char *id);
/* Why the model takes neither temperature nor top_p, or NULL when it does. */
const char *model_fixed_sampling(const char *id);
/* Without the "models/" that Gemini's list puts in front. */
const char *model_unlisted(const char *id);

/* How Chat Completions lets a model use tools. */
enum tool_use { TOOLS_FREELY, TOOLS_WITHOUT_REASONING, TOOLS_NEVER };
enum tool_use model_tool_use(const char *id);

/* Higher for a better default among one vendor's general chat models; 0 for any other model. */
long model_merit(const char *id);
