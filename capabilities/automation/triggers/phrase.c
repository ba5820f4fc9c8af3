#include <ctype.h>

#include "capabilities/automation/triggers/trigger.h"
#include "core/base/text.h"

/* Folded, with one space for each run of them. */
static char *plain(const char *text)
{
    AUTO_FREE char *folded = text_folded(text);
    struct buf words = {0};
    char *rest = NULL;
    for (char *word = folded; (word = strtok_r(word, " \t\r\n", &rest)); word = NULL)
        buf_join(&words, " ", word);
    return buf_take(&words);
}

/* Only ASCII counts, since other scripts may put nothing between their words. */
static bool splits_a_word(const char *text, const char *at)
{
    return at > text && isascii(at[-1]) && isalnum(at[-1]) && isascii(*at) && isalnum(*at);
}

static bool matches(const cJSON *props, const cJSON *data)
{
    AUTO_FREE char *phrase = plain(json_text_or(props, "phrase", ""));
    AUTO_FREE char *text = plain(json_text_or(data, "text", ""));
    for (const char *at = text; *phrase && (at = strstr(at, phrase)); at++)
        if (!splits_a_word(text, at) && !splits_a_word(text, at + strlen(phrase)))
            return true;
    return false;
}

static bool check(const cJSON *props, struct error *err)
{
    return !text_blank(json_text(props, "phrase")) ||
           fail(err, "trigger.props.phrase: it has no words");
}

const struct trigger phrase_trigger = {"phrase", check, matches, .local = true};
