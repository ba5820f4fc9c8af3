#include "tui/text/fuzzy.h"

#include <ctype.h>
#include <utf8proc.h>

#include "core/base/text.h"

enum { LETTER = 16, AT_START = 12, AT_WORD = 10, ADJACENT = 14, MOST_STARTS = 32 };

struct match {
    int score;
    uint64_t hits;
};

static size_t next_folded(const char *text, int32_t *code)
{
    size_t size = text_decode(text, strnlen(text, 4), code);
    *code = utf8proc_tolower(*code);
    return size;
}

static int place_bonus(const char *text, size_t at)
{
    if (!at)
        return AT_START + AT_WORD;
    unsigned char before = (unsigned char)text[at - 1];
    return before < 0x80 && !isalnum(before) ? AT_WORD : 0;
}

/* Takes each letter at its first place from *from on, and moves *from past the first of them. */
static struct match match_from(const char *word, const char *text, size_t *from)
{
    struct match match = {0};
    size_t at = *from, previous_end = 0;
    while (*word && *word != ' ') {
        int32_t wanted, code;
        word += next_folded(word, &wanted);
        size_t size = 0;
        do {
            at += size;
            if (!text[at])
                return (struct match){-1, 0};
            size = next_folded(text + at, &code);
        } while (code != wanted);

        match.score += LETTER + place_bonus(text, at);
        if (!previous_end)
            *from = at + size;
        else if (at == previous_end)
            match.score += ADJACENT;
        else
            match.score -= (int)MIN(at - previous_end, LETTER - 1);
        match.hits |= at < 64 ? UINT64_C(1) << at : 0;
        previous_end = at += size;
    }
    return match;
}

static struct match match_word(const char *word, const char *text)
{
    struct match best = {-1, 0};
    size_t from = 0;
    for (int i = 0; i < MOST_STARTS; i++) {
        struct match match = match_from(word, text, &from);
        if (match.score < 0)
            break;
        if (match.score > best.score)
            best = match;
    }
    return best;
}

int fuzzy_score(const char *pattern, const char *text, uint64_t *hits)
{
    struct match all = {0};
    while (all.score >= 0 && *(pattern += strspn(pattern, " "))) {
        struct match word = match_word(pattern, text);
        all = word.score < 0 ? word : (struct match){all.score + word.score, all.hits | word.hits};
        pattern += strcspn(pattern, " ");
    }
    if (hits)
        *hits = all.hits;
    return all.score;
}
