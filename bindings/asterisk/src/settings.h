/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The contents of voxcue.conf. */
#pragma once

#include "asterisk/channel.h"
#include "asterisk/vector.h"

#include "text.h"

#define DEFAULT_PROFILE "default"

struct profile {
	char name[NAME_SIZE];
	double sensitivity;
	int emphasis;
	int emphasis_events;
	double emphasis_interval_s;
	/* Where an alert sends the channel; nowhere if the context is empty. */
	char context[AST_MAX_CONTEXT];
	char extension[AST_MAX_EXTENSION];
	int priority;
	int goto_when_bridged;
};

/* An empty path, or no workers, leaves the choice to the library. */
struct settings {
	char anger_model[PATH_MAX];
	char emphasis_model[PATH_MAX];
	char second_opinion[PATH_MAX];
	char runtime[PATH_MAX];
	int cuda;
	unsigned int workers;
	AST_VECTOR(, struct profile) profiles;
};

/* Fills zeroed settings, which need settings_clear either way. Without a file they are the defaults. 0 on success. */
int settings_read(struct settings *settings, char cause[CAUSE_SIZE]);

void settings_clear(struct settings *settings);

/* NULL if there is none of that name. */
const struct profile *settings_profile(const struct settings *settings, const char *name);
