#include "core/maps/wording.h"

#include <ctype.h>

#include "core/base/text.h"
#include "core/maps/layout.h"
#include "core/maps/phrase.h"

/* Lists of phrases, each ended by a bar, in the form that words_of gives. */
#define FORBIDDING                                                                                 \
    "never|do not|dont|no|must not|must never|mustnt|you must not|you must never|you should "      \
    "never|please do not|please dont|please never|under no circumstances|"
#define HARMLESS "no need|no longer|no matter|"
#define ORDERING "always|must|you must|ensure|make sure|be sure|"
#define ADVISING "prefer|avoid|consider|try to|favor|favour|should|you should|ideally|aim|"
#define OBLIGING "must|always|never|shall|"
#define HEDGING                                                                                    \
    "should|prefer|preferred|preferably|recommended|ideally|if possible|when possible|where "      \
    "possible|whenever possible|when practical|"
#define NEGATIVE                                                                                   \
    "never|not|no|dont|donts|cannot|cant|mustnt|shouldnt|avoid|avoided|forbidden|prohibited|"      \
    "banned|disallowed|discouraged|bad|wrong|incorrect|anti-pattern|anti-patterns|antipatterns|"   \
    "mistakes|pitfalls|smells|deprecated|refrain|off-limits|non-goals|out of scope|red flags|"     \
    "dangerous|unacceptable|restricted|without|"
#define CONDITIONAL                                                                                \
    "example|examples|optional|optionally|may|can|either|one of|options|ask|approval|permission|"
#define BOTH_SORTS "dos|vs|versus|or|"
#define REDIRECTING "instead|always|prefer|"
#define VERBS                                                                                      \
    "add|adhere|annotate|answer|apply|ask|assume|be|begin|break|build|call|catch|check|choose|"    \
    "cite|clean|close|combine|comment|commit|configure|confirm|convert|copy|cover|create|"         \
    "declare|define|delete|deploy|describe|design|disable|document|edit|enable|encrypt|escape|"    \
    "explain|expose|extract|find|fix|follow|format|generate|give|group|handle|hardcode|hide|"      \
    "identify|ignore|implement|import|include|indent|initialise|initialize|install|isolate|"       \
    "keep|leave|let|limit|localise|localize|log|maintain|make|mark|match|mention|merge|"           \
    "minimise|minimize|mock|modify|monitor|move|name|open|optimise|optimize|organise|organize|"    \
    "pass|pin|place|prefix|preserve|prioritise|prioritize|provide|push|put|raise|read|rebase|"     \
    "reduce|refactor|regenerate|remember|remove|rename|replace|reply|report|respect|respond|"      \
    "restart|return|reuse|review|run|sanitise|sanitize|save|say|scan|search|send|separate|set|"    \
    "show|sign|skip|sort|specify|split|squash|start|stay|stick|stop|store|suggest|summarise|"      \
    "summarize|take|tell|test|throw|translate|treat|update|use|validate|verify|wait|wrap|"         \
    "write|"
#define CONDITIONS "if|when|whenever|before|after|for|in|unless|once|"

/* Headings have depths 1 to 6. */
enum { PROSE_DEPTH = 7, BULLET_DEPTH, WORDS_READ = 2000 };
/* Longer than any phrase that an opening is compared with. */
enum { OPENING = 24 };

/*
 * In lower case, each between spaces, until there are `most` bytes. Emphasis and apostrophes go,
 * and code is one word.
 */
static char *first_words(const char *text, size_t most)
{
    /* No character grows to more than twice its length. */
    char *words = xmalloc(2 * strnlen(text, WORDS_READ) + sizeof " bad "), *end = words;
    *end++ = ' ';
    for (const char *at = text; *at && at < text + WORDS_READ && end <= words + most; at++) {
        bool within = end[-1] != ' ', wide = (unsigned char)*at >= 0x80;
        if (*at == '`' && strchr(at + 1, '`')) {
            end = stpcpy(end, within ? " ` " : "` ");
            at = strchr(at + 1, '`');
        } else if (wide && text_starts(at, "’")) {
            at += strlen("’") - 1;
        } else if (wide && (text_starts(at, "❌") || text_starts(at, "🚫") || text_starts(at, "⛔"))) {
            end = stpcpy(end, within ? " bad " : "bad ");
        } else if (isalnum((unsigned char)*at) || (within && *at == '-')) {
            *end++ = (char)tolower((unsigned char)*at);
        } else if (within && *at != '\'') {
            *end++ = ' ';
        }
    }
    stpcpy(end, end[-1] != ' ' ? " " : "");
    return words;
}

static char *words_of(const char *text)
{
    return first_words(text, 2 * (size_t)WORDS_READ);
}

static bool opens(const char *words, const char *list)
{
    while (*list) {
        const char *at = words + 1;
        for (; *at == *list; list++)
            at++;
        if (*list == '|' && *at == ' ')
            return true;
        list = strchr(list, '|') + 1;
    }
    return false;
}

static bool has(const char *words, const char *list)
{
    for (; words[1]; words = strchr(words + 1, ' '))
        if (opens(words, list))
            return true;
    return false;
}

static enum rule_kind opening_kind(const char *words)
{
    return opens(words, FORBIDDING) && !opens(words, HARMLESS) ? RULE_NEVER
           : opens(words, ORDERING)                            ? RULE_MUST
           : opens(words, ADVISING)                            ? RULE_PREFER
                                                               : RULE_KINDS;
}

enum rule_kind wording_kind(const char *text)
{
    AUTO_FREE char *words = first_words(text, OPENING);
    /* Past letters of another script, the first English word is no opening. */
    return (unsigned char)*text >= 0x80 && (unsigned char)*text != 0xe2 &&
                   (unsigned char)*text < 0xf0
               ? RULE_KINDS
               : opening_kind(words);
}

bool wording_hedges(const char *text)
{
    AUTO_FREE char *words = words_of(text);
    return has(words, HEDGING);
}

enum rule_kind wording_take_label(const char **text)
{
    for (enum rule_kind kind = 0; kind < RULE_KINDS; kind++) {
        size_t length = strlen(rule_kind_labels[kind]);
        if (text_starts(*text, rule_kind_labels[kind]) && text_starts(*text + length, ": ") &&
            !layout_blank_line(*text + length + 2)) {
            *text += length + 2;
            return kind;
        }
    }
    return RULE_KINDS;
}

static size_t depth_of(const cJSON *rule, const char *text)
{
    size_t indent = 0, hashes = strspn(text, "#");
    for (const char *at = layout_mark(rule); *at == ' ' || *at == '\t'; at++)
        indent += *at == '\t' ? 4 : 1;
    if (!layout_is_prose(rule))
        return BULLET_DEPTH + 2 * indent;
    if (hashes && hashes < PROSE_DEPTH && text[hashes] == ' ')
        return hashes;
    const char *second = layout_next_line(text);
    if (*second && !second[strspn(second, *second == '=' ? "=" : "-")])
        return *second == '=' ? 1 : 2;
    return indent ? BULLET_DEPTH + 2 * indent - 1 : PROSE_DEPTH;
}

static enum rule_kind announced(const char *words)
{
    AUTO_FREE char *line = text_trimmed(words);
    if (has(words, BOTH_SORTS) || (strstr(words, " do ") && has(words, "donts|do dont|do do|")))
        return RULE_KINDS;
    if (strstr(" do | always | must | instead | do instead | always do | you must ", words) &&
        *line)
        return RULE_MUST;
    if (text_same(line, "dont") || text_same(line, "donts"))
        return RULE_NEVER;
    const char *name = phrase_kind_announced(line);
    for (enum rule_kind kind = 0; name && kind < RULE_KINDS; kind++)
        if (text_same(name, rule_kind_names[kind]))
            return kind;
    return RULE_KINDS;
}

/* The verb may follow a condition or a topic, as in "If it fails, stop" and "Tests: use mocks". */
static bool gives_order(const char *text, const char *words)
{
    const char *rest = strchr(text, opens(words, CONDITIONS) ? ',' : ':');
    AUTO_FREE char *after = words_of(rest ? rest : "");
    bool topic = rest && !memchr(text, ' ', (size_t)(rest - text));
    return (!topic && opens(words, VERBS)) || opens(after, VERBS ORDERING "do not|dont|");
}

static enum rule_kind bullet_kind(const char *text, const char *words, enum rule_kind given)
{
    enum rule_kind own = wording_kind(text);
    if (own == RULE_NEVER || opens(words, "avoid|"))
        return own;
    if (given == RULE_NEVER)
        return own != RULE_KINDS || has(words, REDIRECTING) ||
                       (!opens(words, VERBS) && has(words, "not|no|dont|" OBLIGING HEDGING))
                   ? RULE_CONTEXT
                   : RULE_NEVER;
    if (opens(words, NEGATIVE))
        return RULE_CONTEXT;
    if (own != RULE_KINDS || given != RULE_KINDS)
        return own != RULE_KINDS ? own : given;
    if (has(words, OBLIGING))
        return RULE_MUST;
    return has(words, HEDGING) ? RULE_PREFER : gives_order(text, words) ? RULE_MUST : RULE_CONTEXT;
}

enum rule_kind wording_next(struct leads *leads, const cJSON *rule)
{
    const char *text = json_text_or(rule, "text", "");
    AUTO_FREE char *words = words_of(text);
    size_t depth = depth_of(rule, text), length = strlen(text);
    bool prose = layout_is_prose(rule);
    bool code = text_starts(text, "```") || text_starts(text, "~~~") || strchr("|<", *text);
    if (prose && code)
        return RULE_CONTEXT;
    while (leads->count && leads->at[leads->count - 1].depth >= depth)
        leads->count--;
    enum rule_kind given = leads->count ? leads->at[leads->count - 1].gives : RULE_KINDS;
    bool introduces = depth < PROSE_DEPTH || phrase_ends_in_colon(text) ||
                      (prose && length && text[length - 1] == '*') || !strchr(text, ' ');
    enum rule_kind gives = introduces ? announced(words) : RULE_KINDS;
    enum rule_kind kind = gives != RULE_KINDS || (prose && introduces) ? RULE_CONTEXT
                          : prose ? MIN(wording_kind(text), RULE_CONTEXT)
                                  : bullet_kind(text, words, given);
    /* Under a warning of any sort, "Use eval" may be the advice or the very thing warned of. */
    bool warns = has(words, NEGATIVE) || (introduces && has(words, CONDITIONAL));
    if (gives == RULE_KINDS && (warns || given == RULE_NEVER || given == RULE_CONTEXT))
        gives = RULE_CONTEXT;
    if (leads->count < COUNT(leads->at))
        leads->at[leads->count++] = (struct lead){depth, gives};
    return kind;
}
