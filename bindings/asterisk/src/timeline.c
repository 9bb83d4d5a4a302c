/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Finds the time missing between frames. RTP time stamps tell loss and silence suppression from mere delay, but they
 * restart at will, so the clock bounds them, and it alone serves for frames without them.
 */
#include "asterisk.h"

#include "asterisk/utils.h"

#include "timeline.h"

/* Asterisk's default jitter buffer is this long. */
#define JITTER_US 200000
/* Audio that runs this far behind the clock stopped for a while, whatever its stamps say. */
#define MAX_DELAY_US 2000000
/* Asterisk rounds stamps down to milliseconds. */
#define ROUNDING_US 2000

int64_t timeline_place(struct timeline *timeline, const struct ast_frame *frame, unsigned int rate_hz, int64_t now_us)
{
	int64_t length_us = frame->samples * INT64_C(1000000) / rate_hz;
	int64_t behind_us = now_us - timeline->position_us - length_us;
	int stamped = !!ast_test_flag(frame, AST_FRFLAG_HAS_TIMING_INFO);
	int64_t missing_us = behind_us > JITTER_US ? behind_us : 0;

	if (stamped && timeline->stamped) {
		int64_t jump_us = (frame->ts - timeline->next_stamp_ms) * INT64_C(1000);

		if (jump_us < -ROUNDING_US && jump_us >= -JITTER_US) {
			return TIMELINE_LATE;
		}
		if (jump_us >= -ROUNDING_US && jump_us <= MAX(behind_us, 0) + JITTER_US && behind_us - jump_us < MAX_DELAY_US) {
			missing_us = jump_us > ROUNDING_US ? jump_us : 0;
		}
	}
	timeline->stamped = stamped;
	timeline->next_stamp_ms = frame->ts + length_us / 1000;
	timeline->position_us += missing_us + length_us;
	return missing_us;
}
