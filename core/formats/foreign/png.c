#include "core/formats/foreign/png.h"

#include "core/base/text.h"

#define SIGNATURE PNG_MAGIC "\r\n\x1a\n"

/* A chunk is its data's length, its type, the data, and a checksum of type and data. */
enum { WORD = 4, FRAME = 3 * WORD };
enum { MOST_TEXTS = 1000 };

static uint32_t word_at(const char *at)
{
    uint32_t word = 0;
    for (size_t i = 0; i < WORD; i++)
        word = word << 8 | (unsigned char)at[i];
    return word;
}

uint32_t png_checksum(const char *bytes, size_t length)
{
    static uint32_t table[256];
    for (uint32_t byte = table[255] ? 256 : 0; byte < 256; byte++) {
        table[byte] = byte;
        for (int bit = 0; bit < 8; bit++)
            table[byte] = table[byte] >> 1 ^ (table[byte] & 1 ? 0xedb88320 : 0);
    }
    uint32_t sum = UINT32_MAX;
    for (size_t i = 0; i < length; i++)
        sum = table[(sum ^ (unsigned char)bytes[i]) & 0xff] ^ sum >> 8;
    return ~sum;
}

static const char *past_nul(const char *at, const char *end)
{
    const char *nul = memchr(at, '\0', (size_t)(end - at));
    return nul ? nul + 1 : end;
}

static bool add_text(cJSON *texts, const char *type, const char *data, const char *end)
{
    bool compressed = text_starts(type, "zTXt"), international = text_starts(type, "iTXt");
    const char *text = past_nul(data, end);
    if (text == end || !(compressed || international || text_starts(type, "tEXt")))
        return false;
    /* A flag and a method of compression, a language and a translated keyword come first. */
    if (international && end - text > 2) {
        compressed = *text;
        text = past_nul(past_nul(text + 2, end), end);
    }
    AUTO_BUF struct buf given = {0};
    AUTO_BUF struct buf value = {0};
    text_adopt(&given, data, strlen(data));
    text_adopt(&value, text, (size_t)(end - text));
    AUTO_FREE char *keyword = text_folded(buf_text(&given));
    cJSON_AddItemToObject(texts, keyword,
                          compressed ? cJSON_CreateNull() : json_string(buf_text(&value)));
    return true;
}

static bool read_chunks(const struct buf *file, cJSON *texts, struct error *err)
{
    size_t at = strlen(SIGNATURE), count = 0;
    if (file->length >= at && !text_starts(file->data, SIGNATURE))
        return fail(err, "this PNG is damaged: its signature is wrong");
    while (at + FRAME <= file->length) {
        size_t length = word_at(file->data + at);
        if (length > file->length - at - FRAME)
            break;
        const char *type = file->data + at + WORD, *data = type + WORD;
        if (png_checksum(type, WORD + length) != word_at(data + length))
            return fail(err, "this PNG is damaged: the chunk at byte %zu fails its checksum", at);
        if (text_starts(type, "IEND"))
            return true;
        if (add_text(texts, type, data, data + length) && ++count > MOST_TEXTS)
            return fail(err, "this PNG has more texts than the limit of %d", MOST_TEXTS);
        at += FRAME + length;
    }
    return fail(err, "this PNG is cut short or damaged: it ends too soon, at byte %zu",
                file->length);
}

cJSON *png_texts(const struct buf *file, struct error *err)
{
    cJSON *texts = json_object();
    if (read_chunks(file, texts, err))
        return texts;
    cJSON_Delete(texts);
    return NULL;
}
