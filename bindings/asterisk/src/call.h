/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * One analysis of one channel, from start to summary: an ao2 object whose lock guards all that changes.
 * Locks are taken in the order channel, audiohook, call.
 */
#pragma once

#include "asterisk/astobj2.h"
#include "asterisk/audiohook.h"

#include "service.h"
#include "timeline.h"

enum status { STATUS_OFF, STATUS_RUNNING, STATUS_PAUSED, STATUS_STOPPED, STATUS_ERROR };

/* A copy, since the summary can come after the channel is gone. */
struct party {
	char channel[NAME_SIZE];
	char uniqueid[NAME_SIZE];
	char linkedid[NAME_SIZE];
	char number[NAME_SIZE];
	char name[NAME_SIZE];
};

/* All that can be told about a call at one moment. */
struct report {
	enum status status;
	char cause[CAUSE_SIZE];
	struct party party;
	voxcue_stream_stats stats;
};

struct call {
	struct ast_audiohook hook; /* first, so that its callback finds the call */

	/* Fixed at the start. */
	uint64_t tag;
	enum ast_audiohook_direction customer;
	struct profile profile;
	char anger_model[NAME_SIZE];
	char emphasis_model[NAME_SIZE];
	int64_t start_us; /* on the monotonic clock */
	double start_s;   /* the channel's age then */

	struct report report;
	struct service *service; /* both NULL once the stream has drained */
	voxcue_stream *stream;
	struct timeline timeline;
	unsigned int rate_hz;
	int64_t next_party_us;

	/* The dispatcher's alone. */
	int redirected;
	double next_emphasis_s;
	double next_overload_s;
};

int calls_init(void);
void calls_destroy(void);

/* The calls whose streams have not drained. */
struct ao2_container *calls_open(void);

/* A call in STATUS_OFF for a locked channel, or NULL without memory. */
struct call *call_new(struct ast_channel *chan);

/* Opens a stream as `side` and `profile` say. A failure returns -1, and leaves STATUS_ERROR and the cause. */
int call_open(struct call *call, const char *side, const char *profile, char cause[CAUSE_SIZE]);

/* Whether the call was opened with these. */
int call_matches(const struct call *call, const char *side, const char *profile);

/* Whether it is running or paused. */
int call_is_active(struct call *call);

/* The channel's age now. */
double call_time_s(const struct call *call);

/* Takes a signed linear frame of either direction, from a locked channel. It only copies. */
void call_hear(struct call *call, struct ast_channel *chan, const struct ast_frame *frame,
	enum ast_audiohook_direction direction);

/* Returns -1 if the call is not active. */
int call_pause(struct call *call, int paused);

/* Ends the input without waiting for the last scores. Later calls do nothing. */
void call_stop(struct call *call);

/* Takes the stream's next event; 0 if there is none. The last is VOXCUE_EVENT_END, also after a failure. */
int call_poll(struct call *call, voxcue_event *event);

/* Copies who is on the channel, which is locked. */
void call_note_party(struct call *call, struct ast_channel *chan);

/* A NULL call reports STATUS_OFF and no speech. */
void call_report(struct call *call, struct report *report);
