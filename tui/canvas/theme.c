#include "tui/canvas/theme.h"

#include <strings.h>

#include "core/base/assets.h"
#include "core/base/text.h"

const char *const theme_roles[STYLE_ROLES] = {
    [STYLE_TEXT] = "text",         [STYLE_STRONG] = "strong",       [STYLE_MUTED] = "muted",
    [STYLE_ACCENT] = "accent",     [STYLE_BRAND] = "brand",         [STYLE_HEADING] = "heading",
    [STYLE_FRAME] = "frame",       [STYLE_FOCUS] = "focus",         [STYLE_SELECTED] = "selected",
    [STYLE_KEY] = "key",           [STYLE_MATCH] = "match",         [STYLE_OK] = "ok",
    [STYLE_WARNING] = "warning",   [STYLE_DANGER] = "danger",       [STYLE_DRAFT] = "draft",
    [STYLE_AGENT] = "agent",       [STYLE_ADDED] = "added",         [STYLE_REMOVED] = "removed",
    [STYLE_USER] = "user",         [STYLE_ASSISTANT] = "assistant", [STYLE_MUST] = "must",
    [STYLE_NEVER] = "never",       [STYLE_PREFER] = "prefer",       [STYLE_CONTEXT] = "context",
    [STYLE_CODE] = "code",         [STYLE_LINK] = "link",           [STYLE_LITERAL] = "literal",
    [STYLE_MARKER] = "marker",     [STYLE_KEYWORD] = "keyword",     [STYLE_TYPE] = "type",
    [STYLE_FUNCTION] = "function", [STYLE_STRING] = "string",       [STYLE_NUMBER] = "number",
    [STYLE_COMMENT] = "comment",
};
/* In the order of their bits. */
static const char *const attributes[] = {"bold", "dim", "italic", "underline", "reverse"};
static const char *const sections[] = {"name",  "description", "extends", "palette",
                                       "roles", "sixteen",     "mono"};

#define FOLDER "themes/"
enum { MOST_SWATCHES = 256 };

/* A colour, and what stands for it among 256. */
struct swatch {
    const char *name;
    int exact, indexed;
};

struct reading {
    struct theme *theme;
    struct swatch palette[MOST_SWATCHES];
    size_t swatches;
};

/* The words of an entry, which the caller frees. NULL after a complaint. */
static char *words_of(const struct config *file, const cJSON *entry)
{
    if (cJSON_IsString(entry) && !text_blank(entry->valuestring))
        return xstrdup(entry->valuestring);
    config_complain(file, entry, "\"%s\" needs a colour, such as cyan or \"#00d7ff\" in quotes",
                    entry->string);
    return NULL;
}

static char *next_word(char *words, char **rest)
{
    return strtok_r(words, " ,\t\n", rest);
}

static bool find_swatch(const struct reading *reading, const char *word, struct swatch *out)
{
    for (size_t i = reading->swatches; i-- > 0;) {
        if (text_same(word, reading->palette[i].name)) {
            *out = reading->palette[i];
            return true;
        }
    }
    if (!colour_parse(word, &out->exact))
        return false;
    out->indexed = colour_indexed(out->exact);
    return true;
}

static bool refuse_word(const struct reading *reading, const struct config *file,
                        const cJSON *entry, const char *word)
{
    if (*word == '#')
        return config_complain(file, entry, "a colour has six hex digits, as in #00d7ff");
    struct nearest nearest = {.word = word};
    for (size_t i = 0; i < reading->swatches; i++)
        text_consider(&nearest, reading->palette[i].name);
    for (size_t i = 0; i < COUNT(colour_names); i++)
        text_consider(&nearest, colour_names[i]);
    for (size_t i = 0; i < COUNT(attributes); i++)
        text_consider(&nearest, attributes[i]);
    return config_unknown(file, entry, "colour or attribute", word, nearest.best);
}

static bool read_swatch(struct reading *reading, const struct config *file, const cJSON *entry)
{
    AUTO_FREE char *words = words_of(file, entry);
    char *rest = NULL, *first = words ? next_word(words, &rest) : NULL;
    if (!words)
        return false;
    struct swatch swatch;
    if (!first || !find_swatch(reading, first, &swatch))
        return refuse_word(reading, file, entry, first ? first : entry->valuestring);
    const char *second = next_word(NULL, &rest);
    if (second && (!colour_parse(second, &swatch.indexed) || swatch.indexed >= COLOUR_RGB ||
                   next_word(NULL, &rest)))
        return config_complain(file, entry, "only a number from 0 to 255 may follow the colour");
    if (reading->swatches == MOST_SWATCHES)
        return config_complain(file, entry, "a palette holds at most %d colours", MOST_SWATCHES);
    swatch.name = entry->string;
    reading->palette[reading->swatches++] = swatch;
    return true;
}

static unsigned attribute_named(const char *word)
{
    for (size_t i = 0; i < COUNT(attributes); i++)
        if (!strcasecmp(word, attributes[i]))
            return (unsigned)STYLE_BOLD << i;
    return 0;
}

static bool read_look(const struct reading *reading, const struct config *file, const cJSON *entry,
                      struct look *exact, struct look *indexed)
{
    AUTO_FREE char *words = words_of(file, entry);
    if (!words)
        return false;
    struct swatch colours[2] = {{NULL, COLOUR_OWN, COLOUR_OWN}, {NULL, COLOUR_OWN, COLOUR_OWN}};
    bool behind = false;
    unsigned bits = 0;
    char *rest = NULL;
    for (char *word = next_word(words, &rest); word; word = next_word(NULL, &rest)) {
        bool taken = colours[behind].exact != COLOUR_OWN;
        if (!strcasecmp(word, "on"))
            behind = true;
        else if (attribute_named(word) || !strcasecmp(word, "plain"))
            bits |= attribute_named(word);
        else if (!find_swatch(reading, word, &colours[behind]))
            return refuse_word(reading, file, entry, word);
        else if (taken)
            return config_complain(file, entry, "put \"on\" between a colour and its background");
    }
    if (behind && colours[1].exact == COLOUR_OWN)
        return config_complain(file, entry, "a colour must follow \"on\"");
    if (behind && colours[0].exact == colours[1].exact)
        return config_complain(file, entry, "a colour on itself cannot be read");
    *exact = (struct look){colours[0].exact, colours[1].exact, bits};
    *indexed = (struct look){colours[0].indexed, colours[1].indexed, bits};
    return true;
}

static bool suits(struct look look, enum depth depth)
{
    int limit = depth == DEPTH_NONE ? 0 : 16;
    return look.foreground < limit && look.background < limit;
}

/* Gives the role, or -1 after a complaint. */
static int read_role(const struct reading *reading, const struct config *file, const cJSON *entry,
                     struct look *exact, struct look *indexed)
{
    int role = config_choose(file, entry, "role", entry->string, theme_roles, STYLE_ROLES);
    return role >= 0 && read_look(reading, file, entry, exact, indexed) ? role : -1;
}

/* Squeezing colours into 16 loses text, so a role goes there only if it was written for them. */
static void read_roles(struct reading *reading, const struct config *file)
{
    struct look(*looks)[STYLE_ROLES] = reading->theme->looks;
    bool stated[STYLE_ROLES] = {0};
    JSON_EACH (entry, config_section(file, "roles")) {
        struct look exact, indexed;
        int role = read_role(reading, file, entry, &exact, &indexed);
        if (role < 0)
            continue;
        looks[DEPTH_TRUE][role] = exact;
        looks[DEPTH_256][role] = indexed;
        stated[role] = true;
    }
    for (size_t role = 0; role < STYLE_ROLES; role++)
        if (stated[role] && suits(looks[DEPTH_TRUE][role], DEPTH_16) &&
            suits(looks[DEPTH_TRUE][STYLE_TEXT], DEPTH_16))
            looks[DEPTH_16][role] = looks[DEPTH_TRUE][role];
}

static void read_rendering(struct reading *reading, const struct config *file, const char *section,
                           enum depth depth)
{
    JSON_EACH (entry, config_section(file, section)) {
        struct look exact, look;
        int role = read_role(reading, file, entry, &exact, &look);
        if (role >= 0 && suits(look, depth))
            reading->theme->looks[depth][role] = look;
        else if (role >= 0)
            config_complain(file, entry, "\"%s\" takes %s", section,
                            depth == DEPTH_NONE ? "attributes only" : "the 16 named colours only");
    }
}

static void read_layer(struct reading *reading, const struct config *file)
{
    read_roles(reading, file);
    read_rendering(reading, file, "mono", DEPTH_NONE);
    struct look(*looks)[STYLE_ROLES] = reading->theme->looks;
    if (text_same(json_text(file->tree, "sixteen"), "mono"))
        memcpy(looks[DEPTH_16], looks[DEPTH_NONE], sizeof *looks);
    else
        read_rendering(reading, file, "sixteen", DEPTH_16);
}

static void read_palette(struct reading *reading, const struct config *file)
{
    JSON_EACH (entry, config_section(file, "palette"))
        read_swatch(reading, file, entry);
}

static struct config shipped_file(const char *name)
{
    return (struct config){.tree = (cJSON *)theme_shipped(name)};
}

static struct config find_base(const struct config *file)
{
    const cJSON *entry = json_get(file->tree, "extends");
    const char *name = json_text_or(file->tree, "extends", "");
    if (entry && !theme_shipped(name)) {
        struct nearest nearest = {.word = name};
        for (size_t i = 0; theme_shipped_name(i); i++)
            text_consider(&nearest, theme_shipped_name(i));
        config_unknown(file, entry, "built-in theme", name, nearest.best);
    }
    return shipped_file(name);
}

/* Without colour a role keeps the default's attributes, which tell every state apart. */
static void read_default(struct theme *out)
{
    struct reading reading = {out};
    struct config file = shipped_file("default");
    read_roles(&reading, &file);
    for (size_t role = 0; role < STYLE_ROLES; role++)
        out->looks[DEPTH_NONE][role] =
            (struct look){COLOUR_OWN, COLOUR_OWN, out->looks[DEPTH_TRUE][role].attributes};
    read_rendering(&reading, &file, "mono", DEPTH_NONE);
}

static void inherit_text_colours(struct look *looks)
{
    for (struct look *look = looks; look < looks + STYLE_ROLES; look++) {
        if (look->foreground == COLOUR_OWN)
            look->foreground = looks[STYLE_TEXT].foreground;
        if (look->background == COLOUR_OWN)
            look->background = looks[STYLE_TEXT].background;
        /* Two close colours can round to one, and a role may not expect this background. */
        if (look->foreground == look->background && look->foreground != COLOUR_OWN)
            look->foreground = colour_against(look->background);
    }
}

void theme_read(const struct config *file, struct theme *out)
{
    *out = *theme_default();
    JSON_EACH (entry, file->tree)
        config_choose(file, entry, "section", entry->string, sections, COUNT(sections));
    struct config base = find_base(file);
    struct reading reading = {out};
    /* Both palettes come first, so that changing a colour changes the roles that are inherited. */
    read_palette(&reading, &base);
    read_palette(&reading, file);
    read_layer(&reading, &base);
    read_layer(&reading, file);
    for (size_t depth = 0; depth < DEPTHS; depth++)
        inherit_text_colours(out->looks[depth]);
}

const char *theme_shipped_name(size_t index)
{
    if (!index)
        return "default";
    for (const struct asset *asset = assets; asset->name; asset++)
        if (text_starts(asset->name, FOLDER) && !text_same(asset->name, FOLDER "default") &&
            !--index)
            return asset->name + strlen(FOLDER);
    return NULL;
}

const cJSON *theme_shipped(const char *name)
{
    for (const struct asset *asset = assets; asset->name; asset++)
        if (text_starts(asset->name, FOLDER) && text_same(asset->name + strlen(FOLDER), name))
            return asset_json(asset->name);
    return NULL;
}

const struct theme *theme_default(void)
{
    static struct theme theme;
    static bool loaded;
    if (!loaded)
        read_default(&theme);
    loaded = true;
    return &theme;
}

bool theme_colour_refused(void)
{
    const char *refused = getenv("NO_COLOR");
    return refused && *refused;
}
