/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Keeps a stream's time equal to call time. Asterisk makes no callback for a packet that never came. */
#pragma once

#include <stdint.h>

#include "asterisk/frame.h"

/* It starts as zeros, at time zero. */
struct timeline {
	int64_t position_us; /* the audio and the gaps so far */
	int stamped;         /* whether the last frame had an RTP time stamp */
	long next_stamp_ms;
};

#define TIMELINE_LATE (-1)

/* Returns the microseconds missing before this frame, or TIMELINE_LATE if its time has been accounted for. */
int64_t timeline_place(struct timeline *timeline, const struct ast_frame *frame, unsigned int rate_hz, int64_t now_us);
