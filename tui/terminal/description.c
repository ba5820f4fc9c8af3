#include "tui/terminal/description.h"

#include <curses.h>
#include <unistd.h>

#include "core/base/text.h"

/* Last, because its macros take common words. */
#include <term.h>

bool description_load(void)
{
    int status;
    use_env(FALSE);
    return cur_term || setupterm(NULL, STDOUT_FILENO, &status) == OK ||
           setupterm("xterm-256color", STDOUT_FILENO, &status) == OK;
}

int description_number(const char *name)
{
    return tigetnum(name);
}

bool description_flag(const char *name)
{
    return tigetflag(name) > 0;
}

const char *description_string(const char *name)
{
    return tigetstr(name);
}

void description_put(struct buf *out, const char *name)
{
    for (const char *at = tigetstr(name); at && *at; at++) {
        if (text_starts(at, "$<") && strchr(at, '>'))
            at = strchr(at, '>');
        else
            buf_char(out, *at);
    }
}
