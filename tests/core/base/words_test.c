#include "core/base/words.h"

#include "tests/support/check.h"

Test(words, quotes_group_and_nothing_is_expanded)
{
    AUTO_JSON cJSON *words = words_split(" op  'a \\b' \"c \\\" \\d\"e f\\ g '' $HOME", NULL);
    expect_json(words, "[\"op\", \"a \\\\b\", \"c \\\" \\\\de\", \"f g\", \"\", \"$HOME\"]");
    struct error err;
    cr_assert_null(words_split("it's", &err));
    expect_same(err.text, "a ' is left open");
}

Test(words, every_short_word_survives_joining_and_splitting)
{
    static const char *const pieces[] = {"", "é", " ", "\n", "'", "\"", "\\"};
    const size_t n = COUNT(pieces);
    for (size_t i = 0; i < n * n * n * n; i++) {
        AUTO_FREE char *word =
            xformat("%s%s%s", pieces[i % n], pieces[i / n % n], pieces[i / n / n % n]);
        AUTO_JSON cJSON *words = json_array();
        json_push(words, json_string(word));
        json_push(words, json_string(pieces[i / n / n / n]));
        AUTO_BUF struct buf line = {0};
        words_join(&line, words);
        AUTO_JSON cJSON *back = words_split(buf_text(&line), NULL);
        cr_assert(json_equal(back, words), "%s", buf_text(&line));
    }
}
