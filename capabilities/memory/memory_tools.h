/* The executors that have files of their own. */
#pragma once

#include "capabilities/memory/memo.h"

bool recall_run(struct call *call, struct error *err);
/* For purge-memory and erase-record, once the record is known to be the right kind. */
bool purge_run(struct call *call, struct error *err);
/* For a process that is ending, whose loop runs no more: sees through those past cancelling. */
void purges_finish(void);
