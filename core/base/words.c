#include "core/base/words.h"

#define SPACES " \t\n"

cJSON *words_split(const char *text, struct error *err)
{
    cJSON *words = json_array();
    while (*(text += strspn(text, SPACES))) {
        AUTO_BUF struct buf word = {0};
        int quote = 0;
        for (; *text && (quote || !strchr(SPACES, *text)); text++) {
            bool escapes =
                *text == '\\' && text[1] && (!quote || (quote == '"' && strchr("\"\\", text[1])));
            if (escapes)
                buf_char(&word, *++text);
            else if (*text == quote)
                quote = 0;
            else if (!quote && strchr("'\"", *text))
                quote = (unsigned char)*text;
            else
                buf_char(&word, *text);
        }
        if (quote) {
            cJSON_Delete(words);
            error_set(err, "a %c is left open", quote);
            return NULL;
        }
        json_push(words, json_string(buf_text(&word)));
    }
    return words;
}

void words_join(struct buf *out, const cJSON *words)
{
    JSON_EACH (word, words) {
        const char *text = word->valuestring;
        const char *quote = !*text || strpbrk(text, SPACES "'\"\\") ? "\"" : "";
        buf_put(out, quote);
        for (; *text; text++) {
            if (strchr("\"\\", *text))
                buf_char(out, '\\');
            buf_char(out, *text);
        }
        buf_format(out, "%s%s", quote, word->next ? " " : "");
    }
}
