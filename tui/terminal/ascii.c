#include "tui/terminal/ascii.h"

#include <ctype.h>
#include <utf8proc.h>
#include <wchar.h>

#include "core/base/mem.h"

static const struct {
    char ascii;
    const wchar_t *glyphs;
} likenesses[] = {
    {'-', L"─╌┄┈−–—"},  {'=', L"━═"},  {'|', L"│╎┆┊▏"}, {'#', L"┃║█▌▐■"}, {'>', L"▸▶►‣›→»❯"},
    {'<', L"◂◀◄‹←«⏎↵"}, {'^', L"↑▲▴"}, {'v', L"↓▼▾"},   {'*', L"●•▪★"},   {'@', L"◆"},
    {'o', L"○◦◇◌"},     {'.', L"·░"},  {'~', L"…≈"},    {'+', L"✓✔"},     {'x', L"✗✘×"},
    {'!', L"⚠"},        {'"', L"“”"},  {'\'', L"‘’"},   {' ', L"\u00a0"},
};

/* The kernel's own font and the usual console fonts all have these, and the likenesses below. */
static const wchar_t on_console[] = L"·•←↑→↓«»▲▼■█░─│┌┐└┘├┤┬┴┼═║╔╗╚╝╟╢";
static const wchar_t off_console[] = L"╭╮╰╯┏┓┗┛━┃┠┨╌╎●▌▐▸▾▏";
static const wchar_t stand_ins[] = L"┌┐└┘╔╗╚╝═║╟╢-|•██»▼│";

/* 0 when it has none. */
static char likeness(int32_t code)
{
    for (size_t i = 0; i < COUNT(likenesses); i++)
        if (wcschr(likenesses[i].glyphs, (wchar_t)code))
            return likenesses[i].ascii;
    bool corner_or_junction = code >= 0x2500 && code < 0x2580;
    return corner_or_junction ? '+' : 0;
}

char ascii_for(int32_t code)
{
    if (code < 0x80)
        return (char)code;
    if (likeness(code))
        return likeness(code);
    utf8proc_int32_t parts[4];
    utf8proc_ssize_t count =
        utf8proc_decompose_char(code, parts, COUNT(parts), UTF8PROC_DECOMPOSE, NULL);
    bool accented = count > 1 && count <= (utf8proc_ssize_t)COUNT(parts) && parts[0] < 0x80 &&
                    isalpha(parts[0]);
    return (char)(accented ? parts[0] : '?');
}

int32_t ascii_for_console(int32_t code)
{
    if (code < 0x80 || wcschr(on_console, (wchar_t)code))
        return code;
    const wchar_t *missing = wcschr(off_console, (wchar_t)code);
    if (missing)
        return stand_ins[missing - off_console];
    return likeness(code) ? likeness(code) : code;
}
