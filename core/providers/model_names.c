#include "core/providers/model_names.h"

#include <ctype.h>

#include "core/base/text.h"

static const char *bare(const char *id)
{
    return text_starts(id, "openai/") ? id + strlen("openai/") : id;
}

/* 506 for gpt-5.6-sol, whose variant is "-sol". 0 outside that family. */
static long gpt_version(const char *id, const char **variant)
{
    *variant = id = bare(id);
    /* Azure spells 3.5 as 35. */
    if (!text_starts(id, "gpt-") || !isdigit((unsigned char)id[4]) || text_starts(id, "gpt-35"))
        return 0;
    char *end;
    long major = strtol(id + 4, &end, 10);
    long minor = *end == '.' ? strtol(end + 1, &end, 10) : 0;
    *variant = end;
    return MIN(major, 99) * 100 + CLAMP(minor, 0, 99);
}

bool model_chats(const char *id)
{
    static const char *const others[] = {
        "embed",    "rerank",     "bge-",    "minilm",     "whisper",        "tts",    "audio",
        "realtime", "orpheus",    "speech",  "transcribe", "image",          "dall-e", "sora",
        "guard",    "moderation", "babbage", "davinci",    "turbo-instruct",
    };
    AUTO_FREE char *folded = text_folded(id);
    for (size_t i = 0; i < COUNT(others); i++)
        if (strstr(folded, others[i]))
            return false;
    return true;
}

bool model_reasons(const char *id)
{
    const char *variant, *name = bare(id);
    return gpt_version(id, &variant) >= 500 || (name[0] == 'o' && isdigit((unsigned char)name[1]));
}

enum tool_use model_tool_use(const char *id)
{
    const char *variant;
    long version = gpt_version(id, &variant);
    if (version < 506)
        return TOOLS_FREELY;
    bool always_reasons =
        text_starts(variant, "-astra") || (version >= 601 && text_starts(variant, "-sol"));
    return always_reasons ? TOOLS_NEVER : TOOLS_WITHOUT_REASONING;
}

long model_merit(const char *id)
{
    static const char *const rising[] = {"-mini", "-luna", "-sol", "-terra", ""};
    const char *variant;
    long version = gpt_version(id, &variant);
    if (!version || model_tool_use(id) == TOOLS_NEVER)
        return 0;
    for (size_t i = 0; i < COUNT(rising); i++)
        if (text_same(variant, rising[i]))
            return version * 10 + (long)i;
    return 0;
}
