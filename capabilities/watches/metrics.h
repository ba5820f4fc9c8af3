/* What a watch can read. The hooks cost little, and nothing until watches_start. */
#pragma once

/* A route has begun its answer after this long, not counting a wait for a model or a person. */
void metrics_note_route(const char *route, double ms);
/* An ask has been received (1), or answered or given up (-1). */
void metrics_note_ask(int change);
