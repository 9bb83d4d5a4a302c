/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turns the library's events into AMI events. All text in them has been through format_line. */
#include "asterisk.h"

#include "asterisk/manager.h"

#include "events.h"
#include "readings.h"
#include "redirect.h"

/* An overloaded server should not also have to send an event for each packet. */
#define OVERLOAD_INTERVAL_S 5

static void publish(const char *name, const struct call *call, const struct report *report, double time_s,
	double score, const char *model, const char *more)
{
	const struct party *party = &report->party;
	char time_text[NAME_SIZE], score_text[NAME_SIZE];

	manager_event(EVENT_FLAG_CALL, name,
		"Channel: %s\r\nUniqueid: %s\r\nLinkedid: %s\r\nCallerIDNum: %s\r\nCallerIDName: %s\r\n"
		"Profile: %s\r\nCallTime: %s\r\nScore: %s\r\nModel: %s\r\n%s",
		party->channel, party->uniqueid, party->linkedid, party->number, party->name,
		call->profile.name, format_decimal(time_text, time_s), format_decimal(score_text, score), model, more);
}

void events_summary(struct call *call)
{
	struct ast_str *more = ast_str_alloca(CAUSE_SIZE + READING_COUNT * NAME_SIZE);
	char buffer[NAME_SIZE];
	struct report report;

	call_report(call, &report);
	for (int reading = 0; reading < READING_COUNT; reading++) {
		if (reading != READING_SCORE) {
			ast_str_append(&more, -1, "%s: %s\r\n", reading_names[reading].header,
				reading_text(reading, &report, buffer));
		}
	}
	publish("VoxcueSummary", call, &report, call_time_s(call), report.stats.last_anger, call->anger_model,
		ast_str_buffer(more));
}

static void on_alert(struct call *call, const voxcue_event *event)
{
	int angry = event->state == VOXCUE_STATE_ANGRY;
	char more[NAME_SIZE] = "";
	struct report report;

	if (angry) {
		snprintf(more, sizeof(more), "Redirect: %s\r\n", redirect_caller(call));
	}
	call_report(call, &report);
	publish(angry ? "VoxcueAngerStart" : "VoxcueAngerStop", call, &report, call->start_s + event->end_s, event->score,
		call->anger_model, more);
}

static void on_emphasis(struct call *call, const voxcue_event *event)
{
	char more[2 * NAME_SIZE], buffer[NAME_SIZE];
	struct report report;

	if (!call->profile.emphasis_events || event->start_s < call->next_emphasis_s) {
		return;
	}
	call->next_emphasis_s = event->start_s + call->profile.emphasis_interval_s;
	call_report(call, &report);
	snprintf(more, sizeof(more), "Duration: %s\r\n", format_decimal(buffer, event->end_s - event->start_s));
	publish("VoxcueEmphasis", call, &report, call->start_s + event->start_s, event->score, call->emphasis_model, more);
}

static void on_overload(struct call *call, const voxcue_event *event)
{
	char more[2 * NAME_SIZE], buffer[NAME_SIZE];
	struct report report;

	if (event->start_s < call->next_overload_s) {
		return;
	}
	call->next_overload_s = event->start_s + OVERLOAD_INTERVAL_S;
	call_report(call, &report);
	snprintf(more, sizeof(more), "DroppedSeconds: %s\r\n", format_decimal(buffer, report.stats.dropped_s));
	publish("VoxcueOverload", call, &report, call->start_s + event->start_s, report.stats.last_anger,
		call->anger_model, more);
}

void events_dispatch(uint64_t tag)
{
	struct call *call = ao2_find(calls_open(), &tag, OBJ_SEARCH_KEY);
	voxcue_event event;

	while (call && call_poll(call, &event)) {
		switch (event.kind) {
		case VOXCUE_EVENT_ALERT:
			on_alert(call, &event);
			break;
		case VOXCUE_EVENT_EMPHASIS:
			on_emphasis(call, &event);
			break;
		case VOXCUE_EVENT_GAP:
			on_overload(call, &event);
			break;
		case VOXCUE_EVENT_END:
			ao2_unlink(calls_open(), call);
			events_summary(call);
			break;
		}
	}
	ao2_cleanup(call);
}
