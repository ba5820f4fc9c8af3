#include "core/tools/script.h"

#include "core/base/filepath.h"
#include "core/base/text.h"
#include "core/tools/template.h"

struct interpreter {
    const char *names;
    const char *code;   /* the letters of options that code follows; none if it needs no option */
    const char *valued; /* the letters of options that take the next word */
    const char *file;   /* the option that names a program in place of code, if any */
    bool repeats;       /* more code may follow */
};

static const struct interpreter interpreters[] = {
    {" sh bash dash zsh ksh ash fish ", "c", "oO"},
    {" python pypy ", "c", "WX", "-m"},
    {" perl ", "eE", "I", .repeats = true},
    {" ruby ", "e", "ICr", .repeats = true},
    {" node nodejs bun ", "ep", "r", .repeats = true},
    {" lua ", "e", "l", .repeats = true},
    {" php ", "r", "cd"},
    {" Rscript osascript ", "e", "", .repeats = true},
    {" awk gawk mawk nawk ", "", "Fv", "-f"},
};

/* Programs that run the rest of their words as a command. */
static const struct launcher {
    const char *names;
    const char *valued; /* as for an interpreter */
    int operands;       /* that come before the command */
} launchers[] = {
    {" nohup setsid command exec busybox unbuffer ", ""},
    {" env ", "uC"},
    {" xargs ", "aEILnPsd"},
    {" sudo doas ", "CDghpRTuU"},
    {" nice ionice ", "cn"},
    {" stdbuf time ", "ioef"},
    {" npx bunx uvx ", "p"},
    {" timeout ", "ks", 1},
    {" flock ", "wE", 1},
    {" chroot taskset chrt ", "", 1},
};

static const struct launcher *launcher_at(const char *path)
{
    AUTO_FREE char *spaced = xformat(" %s ", filepath_name(path));
    for (size_t i = 0; i < COUNT(launchers); i++)
        if (strstr(launchers[i].names, spaced))
            return &launchers[i];
    return NULL;
}

static const struct interpreter *interpreter_at(const char *path)
{
    const char *name = filepath_name(path);
    size_t length = strcspn(name, "0123456789. ");
    if (name[length + strspn(name + length, "0123456789.")])
        return NULL;
    AUTO_FREE char *spaced = xformat(" %.*s ", (int)length, name);
    for (size_t i = 0; i < COUNT(interpreters); i++)
        if (strstr(interpreters[i].names, spaced))
            return &interpreters[i];
    return NULL;
}

static bool takes_value(const struct interpreter *interpreter, const char *option)
{
    AUTO_FREE char *spaced = xformat(" %s ", option);
    return option[1] == '-' ? strstr(" --rcfile --init-file --require --import ", spaced) != NULL
                            : strchr(interpreter->valued, option[strlen(option) - 1]) != NULL;
}

static bool option_is_code(struct script_scan *scan, const char *option)
{
    const struct interpreter *interpreter = scan->interpreter;
    if (interpreter->file && text_starts(option, interpreter->file)) {
        *scan = (struct script_scan){0};
        return false;
    }
    bool leads = option[1] == '-' ? text_starts(option, "--eval") || text_starts(option, "--print")
                                  : strcspn(option, interpreter->code) < strcspn(option, "{");
    scan->code_due |= leads;
    scan->value_due = takes_value(interpreter, option);
    scan->ended = scan->had_code && text_same(option, "--");
    return leads && (template_first(TEMPLATE_WORDS, option) || strchr(option, '='));
}

static bool operand_is_code(struct script_scan *scan, const char *word)
{
    if (scan->interpreter && scan->code_due)
        return true;
    scan->ended = scan->had_code;
    /* It may follow a program such as env. A script's options are its own. */
    if (!scan->interpreter || strpbrk(word, "./"))
        scan->interpreter = interpreter_at(word);
    scan->code_due = scan->interpreter && !*scan->interpreter->code;
    return false;
}

bool script_is_code(struct script_scan *scan, const char *word)
{
    bool option = scan->interpreter && (*word == '-' || text_same(word, "+o"));
    bool value = scan->value_due && !option;
    scan->value_due = false;
    if (scan->ended || value || !(option ? option_is_code : operand_is_code)(scan, word))
        return false;
    *scan = (struct script_scan){scan->interpreter, .had_code = true,
                                 .ended = !scan->interpreter || !scan->interpreter->repeats};
    return true;
}

size_t script_program_at(const cJSON *argv)
{
    const struct launcher *launcher = NULL;
    bool value_due = false;
    int operands = 0;
    size_t at = 0;
    for (const cJSON *item = json_first(argv); item; item = item->next, at++) {
        const char *word = item->valuestring;
        bool option = launcher && *word == '-' && !value_due;
        bool passed = launcher && (value_due || option || strchr(word, '=') || operands-- > 0);
        value_due = option && word[1] && !word[2] && strchr(launcher->valued, word[1]);
        if (passed)
            continue;
        if (!(launcher = launcher_at(word)))
            break;
        operands = launcher->operands;
    }
    return at;
}
