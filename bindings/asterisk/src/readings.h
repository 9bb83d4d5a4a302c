/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The values that VOXCUE() reads and that the summary event lists. */
#pragma once

#include "call.h"

enum reading {
	READING_STATE,
	READING_SCORE,
	READING_PEAK,
	READING_ANGRY_SECONDS,
	READING_SPEECH_SECONDS,
	READING_DROPPED_SECONDS,
	READING_EMPHASIS_COUNT,
	READING_STATUS,
	READING_CAUSE,
	READING_COUNT
};

extern const struct reading_name {
	const char *dialplan;
	const char *header;
} reading_names[READING_COUNT];

/* The result lives in `buffer` or in `report`, or is static. */
const char *reading_text(enum reading reading, const struct report *report, char buffer[NAME_SIZE]);
