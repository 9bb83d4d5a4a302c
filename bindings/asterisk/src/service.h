/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What one load or reload makes: the settings, an engine, and the thread that takes the engine's events. */
#pragma once

#include <voxcue.h>

#include "settings.h"

struct service {
	struct settings settings;
	voxcue_engine *engine;
	voxcue_engine_info info;

	/* The rest is private. */
	void (*on_events)(uint64_t tag);
	pthread_t dispatcher;
	int users;
	int ended;
	AST_LIST_ENTRY(service) next;
};

/*
 * Makes a service the current one. Calls in progress keep theirs, and after a failure so does everyone.
 * Its thread passes `on_events` the tag of each stream that has events. Returns 0 on success.
 */
int service_load(void (*on_events)(uint64_t tag));

/* Waits until every service has been released, and has ended. */
void service_unload(void);

/* The current service, if any. `cause` gets the reason that the last load failed, or "". */
struct service *service_acquire(char cause[CAUSE_SIZE]);

/* Never waits: the service's own thread frees the engine. NULL is allowed. */
void service_release(struct service *service);

/* The services that have not ended, old ones included. */
int service_count(void);
