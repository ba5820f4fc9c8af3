#include "tui/canvas/colour.h"

#include <limits.h>
#include <strings.h>

#include "core/base/mem.h"

/* After the named colours come a cube with six levels a side, and then a ramp of greys. */
enum { CUBE = 16, GREYS = 232, INDEXES = 256 };

const char *const colour_names[16] = {
    "black",        "red",           "green",       "yellow",         "blue",
    "magenta",      "cyan",          "white",       "bright-black",   "bright-red",
    "bright-green", "bright-yellow", "bright-blue", "bright-magenta", "bright-cyan",
    "bright-white",
};

bool colour_parse(const char *word, int *out)
{
    for (int i = 0; i < CUBE; i++) {
        if (!strcasecmp(word, colour_names[i])) {
            *out = i;
            return true;
        }
    }
    const char *digits = word + (*word == '#');
    size_t length = strlen(digits);
    if (length == 6 && strspn(digits, "0123456789abcdefABCDEF") == length) {
        *out = COLOUR_RGB | (int)strtol(digits, NULL, 16);
        return true;
    }
    long index = strtol(word, NULL, 10);
    if (!length || length > 3 || strspn(word, "0123456789") != length || index >= INDEXES)
        return false;
    *out = (int)index;
    return true;
}

static int cube_level(int step)
{
    return step ? 55 + 40 * step : 0;
}

int colour_rgb(int colour)
{
    if (colour >= COLOUR_RGB)
        return colour - COLOUR_RGB;
    if (colour >= GREYS)
        return (8 + 10 * (colour - GREYS)) * 0x010101;
    if (colour >= CUBE) {
        int at = colour - CUBE;
        return cube_level(at / 36) << 16 | cube_level(at / 6 % 6) << 8 | cube_level(at % 6);
    }
    int lit = (colour & 1) << 16 | (colour & 2) << 7 | (colour & 4) >> 2;
    return lit * 0xaa + (colour >= 8 ? 0x555555 : 0);
}

/* Weighted by how much the eye makes of each channel. */
static int distance(int a, int b)
{
    int red = (a >> 16) - (b >> 16), green = (a >> 8 & 0xff) - (b >> 8 & 0xff);
    int blue = (a & 0xff) - (b & 0xff);
    return 3 * red * red + 4 * green * green + 2 * blue * blue;
}

int colour_indexed(int colour)
{
    if (colour < COLOUR_RGB)
        return colour;
    int best = CUBE, least = INT_MAX;
    for (int index = CUBE; index < INDEXES; index++) {
        int apart = distance(colour_rgb(colour), colour_rgb(index));
        if (apart < least) {
            least = apart;
            best = index;
        }
    }
    return best;
}

int colour_against(int background)
{
    bool dark = distance(colour_rgb(background), 0) < distance(colour_rgb(background), 0xffffff);
    return dark ? 15 : 0;
}
