/* How alike two rules' texts are, by the words that carry their meaning. */
#pragma once

#include <stdint.h>

#include "core/base/mem.h"

struct gist {
    VEC(uint32_t) words; /* hashes, sorted, each once */
    uint64_t sketch;     /* one bit for each, to dismiss most pairs at a glance */
    uint64_t sequence;   /* a hash of the words in their order */
    bool negated;        /* it opens with "never", "do not" or the like, which is left out */
};

struct gist gist_of(const char *text);
void gist_free(struct gist *gist);

enum likeness { UNLIKE, NEARLY_SAME, SAME };
enum likeness gist_compare(const struct gist *a, const struct gist *b);
/* Two that are not UNLIKE have a word in common among so many of their first. */
size_t gist_telling(const struct gist *gist);

/* Whether a second sentence starts in the text. */
bool gist_several_sentences(const char *text);
