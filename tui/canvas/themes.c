#include "tui/canvas/themes.h"

#include <ctype.h>
#include <dirent.h>

#include "core/base/text.h"
#include "core/store/home.h"

static const char *const suffixes[] = {".yaml", ".yml"};

/* To YAML an unquoted #rrggbb starts a comment. Without its # it is the same colour. */
static void uncomment_colours(struct buf *bytes)
{
    bool in_value = false, in_comment = false;
    const char *line = buf_text(bytes) + text_mark_length(buf_text(bytes));
    for (size_t i = 0; i < bytes->length; i++) {
        char *at = bytes->data + i;
        if (*at == '\n') {
            in_value = in_comment = false;
            line = at + 1;
        } else if (*at == ':') {
            in_value = !text_starts(line, "description:");
        } else if (*at == '#' && !in_comment && (!i || isspace((unsigned char)at[-1]))) {
            in_comment = !in_value || strspn(at + 1, "0123456789abcdefABCDEF") != 6 ||
                         isalnum((unsigned char)at[7]);
            *at = in_comment ? '#' : ' ';
        }
    }
}

static bool read_own(const char *name, struct config *out, cJSON *problems)
{
    for (size_t i = 0; i < COUNT(suffixes) && !strchr(name, '/'); i++) {
        AUTO_FREE char *path = xformat("themes/%s%s", name, suffixes[i]);
        if (config_read(out, path, uncomment_colours, problems))
            return true;
        config_free(out);
    }
    return false;
}

bool themes_load(const char *name, struct theme *out, cJSON *problems)
{
    AUTO_CONFIG struct config file = {0};
    if (read_own(name, &file, problems))
        theme_read(&file, out);
    else if (theme_shipped(name))
        theme_read(&(struct config){.tree = (cJSON *)theme_shipped(name)}, out);
    else
        return false;
    return true;
}

static void list_own(cJSON *list, char *name, cJSON *problems)
{
    char *suffix = strrchr(name, '.');
    if (*name == '.' || !(text_same(suffix, suffixes[0]) || text_same(suffix, suffixes[1])))
        return;
    *suffix = '\0';
    AUTO_CONFIG struct config file = {0};
    struct theme theme;
    if (text_valid(name, strlen(name)) != strlen(name) || !read_own(name, &file, problems))
        return;
    if (problems)
        theme_read(&file, &theme);
    json_set_text(list, name, json_text_or(file.tree, "description", "Your own"));
}

cJSON *themes_list(cJSON *problems)
{
    cJSON *list = json_object();
    const char *name;
    for (size_t i = 0; (name = theme_shipped_name(i)); i++)
        json_set_text(list, name, json_text(theme_shipped(name), "description"));

    AUTO_FREE char *folder = home_config_path("themes");
    struct dirent **entries = NULL;
    int count = folder ? scandir(folder, &entries, NULL, alphasort) : 0;
    for (int i = 0; i < count; i++) {
        list_own(list, entries[i]->d_name, problems);
        free(entries[i]);
    }
    free(entries);
    return list;
}
