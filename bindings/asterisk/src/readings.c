/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Names and writes the values of a report. */
#include "asterisk.h"

#include "readings.h"

const struct reading_name reading_names[READING_COUNT] = {
	[READING_STATE] = { "state", "State" },
	[READING_SCORE] = { "score", "Score" },
	[READING_PEAK] = { "peak", "Peak" },
	[READING_ANGRY_SECONDS] = { "angry_seconds", "AngrySeconds" },
	[READING_SPEECH_SECONDS] = { "speech_seconds", "SpeechSeconds" },
	[READING_DROPPED_SECONDS] = { "dropped_seconds", "DroppedSeconds" },
	[READING_EMPHASIS_COUNT] = { "emphasis_count", "EmphasisCount" },
	[READING_STATUS] = { "status", "Status" },
	[READING_CAUSE] = { "cause", "Cause" },
};

static const char *const status_names[] = {
	[STATUS_OFF] = "off",
	[STATUS_RUNNING] = "running",
	[STATUS_PAUSED] = "paused",
	[STATUS_STOPPED] = "stopped",
	[STATUS_ERROR] = "error",
};

const char *reading_text(enum reading reading, const struct report *report, char buffer[NAME_SIZE])
{
	const voxcue_stream_stats *stats = &report->stats;

	switch (reading) {
	case READING_STATE:
		return stats->state == VOXCUE_STATE_ANGRY ? "angry" : stats->state == VOXCUE_STATE_CALM ? "calm" : "unknown";
	case READING_SCORE:
		return format_decimal(buffer, stats->last_anger);
	case READING_PEAK:
		return format_decimal(buffer, stats->peak_anger);
	case READING_ANGRY_SECONDS:
		return format_decimal(buffer, stats->angry_s);
	case READING_SPEECH_SECONDS:
		return format_decimal(buffer, stats->speech_s);
	case READING_DROPPED_SECONDS:
		return format_decimal(buffer, stats->dropped_s);
	case READING_EMPHASIS_COUNT:
		snprintf(buffer, NAME_SIZE, "%" PRIu64, stats->emphases);
		return buffer;
	case READING_STATUS:
		return status_names[report->status];
	case READING_CAUSE:
		return report->cause;
	case READING_COUNT:
		break;
	}
	return "";
}
