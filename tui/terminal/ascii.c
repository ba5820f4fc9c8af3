#include "tui/terminal/ascii.h"

#include <wchar.h>

#include "core/base/mem.h"

static const struct {
    char ascii;
    const wchar_t *glyphs;
} likenesses[] = {
    {'-', L"─╌┄┈−–—"},  {'=', L"━═"},  {'|', L"│╎┆┊▏"},  {'#', L"┃║█▌▐■"}, {'>', L"▸▶►›→»❯"},
    {'<', L"◂◀◄‹←«⏎↵"}, {'^', L"↑▲▴"}, {'v', L"↓▼▾"},    {'*', L"●•◆★"},   {'o', L"○◦◇◌"},
    {'.', L"·░"},       {'~', L"…≈"},  {'+', L"✓✔"},     {'x', L"✗✘×"},    {'!', L"⚠"},
    {'"', L"“”"},       {'\'', L"‘’"}, {' ', L"\u00a0"},
};

char ascii_for(int32_t code)
{
    if (code < 0x80)
        return (char)code;
    for (size_t i = 0; i < COUNT(likenesses); i++)
        if (wcschr(likenesses[i].glyphs, (wchar_t)code))
            return likenesses[i].ascii;
    bool corner_or_junction = code >= 0x2500 && code < 0x2580;
    return corner_or_junction ? '+' : '?';
}
