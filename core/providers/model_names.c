#include "core/providers/model_names.h"

#include <ctype.h>

#include "core/base/text.h"

static const char *bare(const char *id)
{
    return text_starts(id, "openai/") ? id + strlen("openai/") : id;
}

enum { NEWEST = 9999 };

/* Reads 5.6 as 506, and 5-6 too if a dash may divide them. A date is no minor version. */
static long read_version(const char *at, const char *dividers, const char **rest)
{
    char *end;
    long major = strtol(at, &end, 10), minor = 0;
    size_t digits = *end && strchr(dividers, *end) ? strspn(end + 1, "0123456789") : 0;
    if (digits == 1 || digits == 2)
        minor = strtol(end + 1, &end, 10);
    *rest = end;
    return CLAMP(major, 0, 99) * 100 + minor;
}

/* 506 for gpt-5.6-sol, whose variant is "-sol". 0 outside that family. */
static long gpt_version(const char *id, const char **variant)
{
    *variant = id = bare(id);
    /* Azure spells 3.5 as 35. */
    if (!text_starts(id, "gpt-") || !isdigit((unsigned char)id[4]) || text_starts(id, "gpt-35"))
        return 0;
    return read_version(id + 4, ".", variant);
}

bool model_is_claude(const char *id)
{
    return strstr(id, "claude-");
}

long model_claude_version(const char *id)
{
    const char *at = strstr(id, "claude-");
    return at ? read_version(at + strcspn(at, "0123456789"), ".-", &at) : 0;
}

static long gemini_version(const char *id, const char **variant)
{
    const char *at = strstr(id, "gemini-");
    *variant = id;
    if (!at)
        return 0;
    long version = read_version(at + strlen("gemini-"), ".", variant);
    return !version && strstr(at, "-latest") ? NEWEST : version;
}

long model_gemini_version(const char *id)
{
    const char *variant;
    return gemini_version(id, &variant);
}

const char *model_unlisted(const char *id)
{
    return text_starts(id, "models/") ? id + strlen("models/") : id;
}

const char *model_fixed_sampling(const char *id)
{
    if (model_reasons(id))
        return "OpenAI's reasoning models do not take it";
    if (model_claude_version(id) > 406)
        return "Claude models after 4.6 do not take it";
    return model_gemini_version(id) >= 306 ? "Gemini 3.6 and later ignore it" : NULL;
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

/* The middle of the range comes first, whatever its age: a default should not be the dearest. */
static long claude_merit(const char *id)
{
    static const char *const rising[] = {"claude-haiku-", "claude-opus-", "claude-sonnet-"};
    for (size_t i = 0; i < COUNT(rising); i++)
        if (text_starts(id, rising[i]))
            return (long)i * (NEWEST + 1) + model_claude_version(id);
    return 0;
}

static long gemini_merit(const char *id)
{
    const char *variant;
    long version = gemini_version(id, &variant);
    return text_same(variant, "-flash") || text_same(variant, "flash-latest") ? version : 0;
}

long model_merit(const char *id)
{
    if (text_starts(id, "claude-"))
        return claude_merit(id);
    if (text_starts(id, "gemini-"))
        return gemini_merit(id);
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
