/* A QR code for the terminal. libqrencode is loaded on use. */
#pragma once

#include "core/base/buf.h"
#include "core/base/error.h"

struct qr {
    struct buf drawing; /* whole lines, with control sequences */
    int columns, rows;
};

/*
 * Black on white, whatever the terminal's own colours. With `blocks` a cell holds two modules;
 * otherwise a module is two coloured spaces. The caller frees the drawing.
 */
bool qr_draw(const char *text, bool blocks, struct qr *qr, struct error *err);
