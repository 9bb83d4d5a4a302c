/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the dialplan and AMI can do to a channel. No function here waits for analysis. */
#pragma once

#include "call.h"

/* `side` and `profile` are for "start" and may be empty. Returns 0, or logs a cause and returns -1. */
int control_command(struct ast_channel *chan, const char *command, const char *side, const char *profile,
	char cause[CAUSE_SIZE]);

/* Reports on the channel's latest analysis. */
void control_report(struct ast_channel *chan, struct report *report);

/* Refuses all later starts, unless a channel still points into the module: then it returns -1. */
int control_close(void);

/* Allows starts again, since the module's variables can outlive an unload. */
void control_open(void);
