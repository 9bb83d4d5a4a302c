/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Plays packet arrivals to the timeline, on a clock of the test's own. */
#include "asterisk.h"

#include "../src/timeline.h"

#define UNSTAMPED LONG_MIN

static struct timeline timeline;
static int failures;

/* A 20 ms frame with this RTP stamp arrives; `expected_ms` should be missing before it. */
static void arrives(int line, int64_t now_ms, long stamp_ms, int64_t expected_ms)
{
	struct ast_frame frame = { .samples = 320, .ts = stamp_ms == UNSTAMPED ? 0 : stamp_ms };
	int64_t missing_us;

	frame.flags = stamp_ms == UNSTAMPED ? 0 : AST_FRFLAG_HAS_TIMING_INFO;
	missing_us = timeline_place(&timeline, &frame, 16000, 1000 * now_ms);
	if (missing_us != (expected_ms == TIMELINE_LATE ? TIMELINE_LATE : 1000 * expected_ms)) {
		printf("line %d: %lld microseconds missing\n", line, (long long) missing_us);
		failures++;
	}
}

#define ARRIVES(...) arrives(__LINE__, __VA_ARGS__)

int main(void)
{
	ARRIVES(1020, 5000, 1000);           /* the first packet comes a second into the call */
	ARRIVES(1040, 5020, 0);
	ARRIVES(1080, 5060, 20);             /* one is lost */
	ARRIVES(1081, 5040, TIMELINE_LATE);  /* or rather, reordered */
	ARRIVES(1082, 5060, TIMELINE_LATE);  /* a duplicate */
	ARRIVES(2000, 5080, 0);              /* a delay, however long, loses nothing */
	ARRIVES(2000, 5100, 0);
	ARRIVES(6170, 10120, 5000);          /* silence suppression: the stamps give its length, not the jitter */
	ARRIVES(6160, 900000, 0);            /* a new source, whose stamps leap ahead */
	ARRIVES(6180, 0, 0);                 /* or wrap */
	ARRIVES(9200, 20, 3000);             /* a phone whose stamps stood still during hold */
	ARRIVES(9300, UNSTAMPED, 0);         /* without stamps, a short delay is jitter */
	ARRIVES(9740, UNSTAMPED, 500);       /* and a long one is a gap */
	return failures || timeline.position_us != 9740000;
}
