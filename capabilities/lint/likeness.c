#include "capabilities/lint/likeness.h"

#include <ctype.h>
#include <strings.h>
#include <utf8proc.h>

#include "core/base/text.h"

/* Lists of words, each between spaces. */
#define FILLERS                                                                                    \
    " a an the to of in on at for and or any all your you it its is are be that this with into "   \
    "always must should please ever directly "
#define NEGATIONS " never not no don dont avoid mustn shouldn "
#define AUXILIARIES " do t "

static bool among(const char *list, const char *word, size_t length)
{
    char spaced[16] = " ";
    if (length + 3 > sizeof spaced)
        return false;
    memcpy(spaced + 1, word, length);
    spaced[length + 1] = ' ';
    return strstr(list, spaced);
}

/* Crude, but it only has to bring "commits", "committing" and "commit" together. */
static size_t stem_length(const char *word, size_t length)
{
    static const char *const endings[] = {"ing", "ed", "es", "s", "e"};
    for (size_t i = 0; i < COUNT(endings); i++) {
        size_t cut = strlen(endings[i]);
        if (length >= cut + 3 && memcmp(word + length - cut, endings[i], cut) == 0) {
            length -= cut;
            break;
        }
    }
    return length - (length > 3 && word[length - 1] == word[length - 2] && word[length - 1] > '9');
}

static void add_word(struct gist *gist, const char *word, size_t length)
{
    if (!length || among(FILLERS, word, length))
        return;
    if (!gist->words.count && among(NEGATIONS, word, length)) {
        gist->negated = true;
    } else if (gist->words.count || !among(AUXILIARIES, word, length)) {
        uint64_t hash = text_hash(word, stem_length(word, length));
        VEC_PUSH(gist->words, (uint32_t)(hash ^ hash >> 32));
        gist->sequence = gist->sequence * 31 + hash;
        gist->sketch |= UINT64_C(1) << VEC_LAST(gist->words) % 64;
    }
}

static int by_value(const void *a, const void *b)
{
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

struct gist gist_of(const char *text)
{
    struct gist gist = {0};
    AUTO_FREE char *folded = text_folded(text);
    size_t start = 0, length = strlen(folded);
    for (size_t at = 0; at < length;) {
        int32_t c;
        size_t size = text_decode(folded + at, length - at, &c);
        utf8proc_category_t category = utf8proc_category(c);
        bool letter = category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO;
        /* Scripts that are written without spaces count a character as a word. */
        bool alone = letter && c >= 0x2e80;
        if (!letter || alone) {
            add_word(&gist, folded + start, at - start);
            add_word(&gist, folded + at, alone ? size : 0);
            start = at + size;
        }
        at += size;
    }
    add_word(&gist, folded + start, length - start);
    VEC_SORT(gist.words, by_value);
    size_t kept = 0;
    VEC_EACH (word, gist.words)
        if (!kept || gist.words.at[kept - 1] != *word)
            gist.words.at[kept++] = *word;
    gist.words.count = kept;
    return gist;
}

void gist_free(struct gist *gist)
{
    VEC_FREE(gist->words);
}

/* Nearly the same is when the words they share outnumber the others by two to one. */
enum likeness gist_compare(const struct gist *a, const struct gist *b)
{
    size_t total = a->words.count + b->words.count, shared = 0;
    if (!a->words.count || 5 * (size_t)__builtin_popcountll(a->sketch ^ b->sketch) > total)
        return UNLIKE;
    if (a->sequence == b->sequence)
        return SAME;
    for (size_t i = 0, j = 0; i < a->words.count && j < b->words.count;) {
        uint32_t x = a->words.at[i], y = b->words.at[j];
        shared += x == y;
        i += x <= y;
        j += y <= x;
    }
    return shared >= 2 * (total - 2 * shared) ? NEARLY_SAME : UNLIKE;
}

/* Each shares at least two thirds of its words, and both have them in one order. */
size_t gist_telling(const struct gist *gist)
{
    return MIN(gist->words.count / 3 + 1, gist->words.count);
}

static bool is_abbreviation(const char *text, const char *stop)
{
    const char *word = stop;
    while (word > text && word[-1] != ' ' && word[-1] != '(')
        word--;
    AUTO_FREE char *copy = xstrndup(word, (size_t)(stop - word));
    AUTO_FREE char *folded = text_folded(copy);
    return among(" e.g i.e etc vs cf approx mr mrs ms dr no ", folded, strlen(folded)) ||
           (stop > text && stop[-1] == '.');
}

bool gist_several_sentences(const char *text)
{
    static const char *const wide_stops[] = {"。", "！", "？"};
    char quote = '\0';
    for (const char *at = text; *at; at++) {
        quote = text_open_quote(at, quote);
        if (quote)
            continue;
        if (strchr(".!?", *at) && isspace((unsigned char)at[1]) && !text_blank(at + 1) &&
            at > text && at[-1] != ' ' && !is_abbreviation(text, at))
            return true;
        for (size_t i = 0; (unsigned char)*at >= 0xe0 && i < COUNT(wide_stops); i++)
            if (text_starts(at, wide_stops[i]) && !text_blank(at + strlen(wide_stops[i])))
                return true;
    }
    return false;
}
