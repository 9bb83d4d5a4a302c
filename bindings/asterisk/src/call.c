/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Feeds one library stream from a channel's frames, and keeps its results after it is gone. */
#include "asterisk.h"

#include <math.h>
#include <time.h>

#include "asterisk/channel.h"
#include "asterisk/format.h"

#include "call.h"

#define BUCKETS 563
/* Bridges change a channel's linked ID, and the dialplan its caller ID, without telling us. */
#define PARTY_REFRESH_US 200000

static const struct report NO_REPORT = {
	.stats = { .struct_size = sizeof(voxcue_stream_stats), .last_anger = NAN, .peak_anger = NAN },
};

static struct ao2_container *open_calls;
static uint64_t last_tag;

static uint64_t tag_of(const void *item, int flags)
{
	return (flags & OBJ_SEARCH_MASK) == OBJ_SEARCH_KEY ? *(const uint64_t *) item : ((const struct call *) item)->tag;
}

static int hash_tag(const void *item, int flags)
{
	return tag_of(item, flags) & INT_MAX;
}

static int match_tag(void *call, void *wanted, int flags)
{
	return ((struct call *) call)->tag == tag_of(wanted, flags) ? CMP_MATCH : 0;
}

int calls_init(void)
{
	open_calls = ao2_container_alloc_hash(AO2_ALLOC_OPT_LOCK_MUTEX, 0, BUCKETS, hash_tag, NULL, match_tag);
	return open_calls ? 0 : -1;
}

void calls_destroy(void)
{
	ao2_ref(open_calls, -1);
}

struct ao2_container *calls_open(void)
{
	return open_calls;
}

static int64_t monotonic_us(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * INT64_C(1000000) + now.tv_nsec / 1000;
}

static void destroy_call(void *call)
{
	ast_audiohook_destroy(&((struct call *) call)->hook);
}

struct call *call_new(struct ast_channel *chan)
{
	struct call *call = ao2_alloc(sizeof(*call), destroy_call);

	if (call) {
		ast_audiohook_init(&call->hook, AST_AUDIOHOOK_TYPE_MANIPULATE, "VOXCUE", AST_AUDIOHOOK_MANIPULATE_ALL_RATES);
		call->tag = __sync_add_and_fetch(&last_tag, 1);
		call->start_us = monotonic_us();
		call->start_s = MAX(0, ast_tvdiff_ms(ast_tvnow(), ast_channel_creationtime(chan))) / 1000.0;
		call->report = NO_REPORT;
		call_note_party(call, chan);
	}
	return call;
}

/* BOTH, if `side` names neither. */
static enum ast_audiohook_direction direction_of(const char *side)
{
	if (!strcasecmp(side, "rx")) {
		return AST_AUDIOHOOK_DIRECTION_READ;
	}
	return strcasecmp(side, "tx") ? AST_AUDIOHOOK_DIRECTION_BOTH : AST_AUDIOHOOK_DIRECTION_WRITE;
}

static int open_stream(struct call *call, const char *profile_name, char cause[CAUSE_SIZE])
{
	const struct profile *profile = settings_profile(&call->service->settings, profile_name);
	voxcue_stream_options options;
	voxcue_error *error;

	if (!profile) {
		format_line(cause, CAUSE_SIZE, "voxcue.conf has no profile '%s'", profile_name);
		return -1;
	}
	call->profile = *profile;
	format_line(call->anger_model, NAME_SIZE, "%s", call->service->info.anger_model);
	format_line(call->emphasis_model, NAME_SIZE, "%s", call->service->info.emphasis_model);

	voxcue_stream_options_init(&options, sizeof(options));
	options.tag = call->tag;
	options.sensitivity = profile->sensitivity;
	options.emphasis = profile->emphasis;
	call->rate_hz = options.rate_hz;
	if (voxcue_stream_new(call->service->engine, &options, &call->stream, &error)) {
		take_error(cause, error);
		return -1;
	}
	return 0;
}

static void close_stream(struct call *call)
{
	voxcue_stream_free(call->stream);
	service_release(call->service);
	call->stream = NULL;
	call->service = NULL;
}

int call_open(struct call *call, const char *side, const char *profile, char cause[CAUSE_SIZE])
{
	call->customer = direction_of(side);
	if (call->customer == AST_AUDIOHOOK_DIRECTION_BOTH) {
		format_line(cause, CAUSE_SIZE, "name the side on which the customer speaks, rx or tx, and not '%s'", side);
	} else if ((call->service = service_acquire(cause)) && !open_stream(call, profile, cause)) {
		call->report.status = STATUS_RUNNING;
		if (ao2_link(open_calls, call)) {
			cause[0] = '\0';
			return 0;
		}
		format_line(cause, CAUSE_SIZE, "out of memory");
	}
	close_stream(call);
	call->report.status = STATUS_ERROR;
	ast_copy_string(call->report.cause, cause, CAUSE_SIZE);
	return -1;
}

int call_matches(const struct call *call, const char *side, const char *profile)
{
	return call->customer == direction_of(side) && !strcasecmp(call->profile.name, profile);
}

int call_is_active(struct call *call)
{
	SCOPED_AO2LOCK(lock, call);

	return call->report.status == STATUS_RUNNING || call->report.status == STATUS_PAUSED;
}

double call_time_s(const struct call *call)
{
	return call->start_s + (monotonic_us() - call->start_us) / 1e6;
}

static voxcue_status push_customer(struct call *call, const struct ast_frame *frame, unsigned int rate_hz,
	int64_t now_us, voxcue_error **error)
{
	voxcue_status status;
	int64_t missing_us;

	if (rate_hz != call->rate_hz) {
		if ((status = voxcue_stream_set_rate(call->stream, rate_hz, error))) {
			return status;
		}
		call->rate_hz = rate_hz;
	}
	missing_us = timeline_place(&call->timeline, frame, rate_hz, now_us);
	if (missing_us == TIMELINE_LATE) {
		return VOXCUE_OK;
	}
	if (missing_us && (status = voxcue_stream_push_gap(call->stream, missing_us * rate_hz / 1000000, error))) {
		return status;
	}
	return voxcue_stream_push_i16(call->stream, frame->data.ptr, frame->samples, error);
}

void call_hear(struct call *call, struct ast_channel *chan, const struct ast_frame *frame,
	enum ast_audiohook_direction direction)
{
	SCOPED_AO2LOCK(lock, call);
	unsigned int rate_hz = ast_format_get_sample_rate(frame->subclass.format);
	int64_t now_us = monotonic_us() - call->start_us;
	voxcue_error *error = NULL;

	if (now_us >= call->next_party_us) {
		call_note_party(call, chan);
		call->next_party_us = now_us + PARTY_REFRESH_US;
	}
	/* A jitter buffer's stand-in for a lost packet has a length, and no samples. */
	if (call->report.status != STATUS_RUNNING || frame->samples <= 0 || frame->datalen < 2 * frame->samples) {
		return;
	}
	if (direction == call->customer) {
		push_customer(call, frame, rate_hz, now_us, &error);
	} else {
		voxcue_stream_push_reference_i16(call->stream, frame->data.ptr, frame->samples, rate_hz, &error);
	}
	/* The library logs it, and a stream that cannot go on says so to call_poll. */
	if (error) {
		take_error(call->report.cause, error);
	}
}

int call_pause(struct call *call, int paused)
{
	SCOPED_AO2LOCK(lock, call);

	if (!call_is_active(call)) {
		return -1;
	}
	if (paused) {
		voxcue_stream_end_utterance(call->stream, NULL);
	}
	call->report.status = paused ? STATUS_PAUSED : STATUS_RUNNING;
	return 0;
}

void call_stop(struct call *call)
{
	SCOPED_AO2LOCK(lock, call);

	if (call_is_active(call)) {
		call->report.status = STATUS_STOPPED;
		voxcue_stream_finish(call->stream, NULL);
	}
}

int call_poll(struct call *call, voxcue_event *event)
{
	SCOPED_AO2LOCK(lock, call);
	voxcue_error *error;
	size_t count;

	if (!call->stream) {
		return 0;
	}
	event->struct_size = sizeof(*event);
	if (voxcue_stream_poll(call->stream, event, 1, &count, &error)) {
		take_error(call->report.cause, error);
		call->report.status = STATUS_ERROR;
		event->kind = VOXCUE_EVENT_END;
	} else if (!count) {
		return 0;
	}
	if (event->kind == VOXCUE_EVENT_END) {
		voxcue_stream_get_stats(call->stream, &call->report.stats, NULL);
		close_stream(call);
	}
	return 1;
}

void call_note_party(struct call *call, struct ast_channel *chan)
{
	SCOPED_AO2LOCK(lock, call);
	const struct ast_party_id *id = &ast_channel_caller(chan)->id;
	struct party *party = &call->report.party;

	format_line(party->channel, NAME_SIZE, "%s", ast_channel_name(chan));
	format_line(party->uniqueid, NAME_SIZE, "%s", ast_channel_uniqueid(chan));
	format_line(party->linkedid, NAME_SIZE, "%s", ast_channel_linkedid(chan));
	format_line(party->number, NAME_SIZE, "%s", S_COR(id->number.valid, id->number.str, ""));
	format_line(party->name, NAME_SIZE, "%s", S_COR(id->name.valid, id->name.str, ""));
}

void call_report(struct call *call, struct report *report)
{
	if (!call) {
		*report = NO_REPORT;
		return;
	}
	ao2_lock(call);
	if (call->stream) {
		voxcue_stream_get_stats(call->stream, &call->report.stats, NULL);
	}
	*report = call->report;
	ao2_unlock(call);
}
