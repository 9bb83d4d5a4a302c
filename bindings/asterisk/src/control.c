/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Ties a call to its channel with a datastore and an audiohook. Both follow the call through a masquerade. */
#include "asterisk.h"

#include "asterisk/channel.h"
#include "asterisk/datastore.h"
#include "asterisk/module.h"

#include "control.h"
#include "events.h"

#define CLOSED INT_MIN

/* The datastores on channels, plus CLOSED once the module is unloading. */
static int datastores;

static int on_frame(struct ast_audiohook *hook, struct ast_channel *chan, struct ast_frame *frame,
	enum ast_audiohook_direction direction)
{
	struct call *call = (struct call *) hook;

	if (!frame) {
		/* Asterisk has dropped the hook, as it does at hang-up. */
		call_stop(call);
		ao2_ref(call, -1);
	} else if (frame->frametype == AST_FRAME_VOICE) {
		call_hear(call, chan, frame, direction);
	}
	/* "Not changed", which spares the call from being encoded again. */
	return -1;
}

/* The hook holds a reference of its own while it is attached. */
static int attach_hook(struct ast_channel *chan, struct call *call)
{
	call->hook.manipulate_callback = on_frame;
	if (ast_audiohook_attach(chan, &call->hook)) {
		return -1;
	}
	ao2_ref(call, +1);
	return 0;
}

static void stop(struct ast_channel *chan, struct call *call)
{
	call_stop(call);
	if (call->hook.status == AST_AUDIOHOOK_STATUS_RUNNING && !ast_audiohook_remove(chan, &call->hook)) {
		ao2_ref(call, -1);
	}
}

static void on_destroy(void *call)
{
	call_stop(call);
	ao2_ref(call, -1);
	ast_atomic_fetchadd_int(&datastores, -1);
}

static void on_replaced(void *call, struct ast_channel *newcomer, struct ast_channel *chan);

static const struct ast_datastore_info datastore_info = {
	.type = "voxcue",
	.destroy = on_destroy,
	.chan_breakdown = on_replaced,
};

/* This and the next two take a locked channel. */
static struct call *find_call(struct ast_channel *chan)
{
	struct ast_datastore *datastore = ast_channel_datastore_find(chan, &datastore_info, NULL);

	return datastore ? datastore->data : NULL;
}

static void forget(struct ast_channel *chan)
{
	struct ast_datastore *datastore = ast_channel_datastore_find(chan, &datastore_info, NULL);

	if (datastore) {
		stop(chan, datastore->data);
		ast_channel_datastore_remove(chan, datastore);
		ast_datastore_free(datastore);
	}
}

static int remember(struct ast_channel *chan, struct call *call)
{
	struct ast_datastore *datastore = NULL;

	if (ast_atomic_fetchadd_int(&datastores, +1) < 0 || !(datastore = ast_datastore_alloc(&datastore_info, NULL))) {
		ast_atomic_fetchadd_int(&datastores, -1);
		return -1;
	}
	forget(chan);
	datastore->data = ao2_bump(call);
	return ast_channel_datastore_add(chan, datastore);
}

/* Another party takes over the channel, as in a call pickup. Nobody has said that this one is the customer. */
static void on_replaced(void *call, struct ast_channel *newcomer, struct ast_channel *chan)
{
	forget(chan);
}

/* Returns the new call if it could not run, so that its summary can be sent once the channel is unlocked. */
static struct call *start(struct ast_channel *chan, const char *side, const char *profile, char cause[CAUSE_SIZE])
{
	struct call *running = find_call(chan);
	struct call *call;

	if (running && call_matches(running, side, profile) && !call_pause(running, 0)) {
		return NULL;
	}
	if (!(call = call_new(chan))) {
		format_line(cause, CAUSE_SIZE, "out of memory");
		return NULL;
	}
	if (call_open(call, side, profile, cause)) {
		/* A mistaken start leaves a working analysis alone. */
		if (!(running && call_is_active(running)) && !remember(chan, call)) {
			return call;
		}
	} else if (remember(chan, call) || attach_hook(chan, call)) {
		format_line(cause, CAUSE_SIZE, "the channel has hung up, or the module is unloading");
		call_stop(call);
	}
	ao2_ref(call, -1);
	return NULL;
}

int control_command(struct ast_channel *chan, const char *command, const char *side, const char *profile,
	char cause[CAUSE_SIZE])
{
	struct call *call, *failed = NULL;
	int pause = !strcasecmp(command, "pause");

	cause[0] = '\0';
	ast_channel_lock(chan);
	if ((call = find_call(chan))) {
		call_note_party(call, chan);
	}
	if (!strcasecmp(command, "start")) {
		failed = start(chan, side, S_OR(profile, DEFAULT_PROFILE), cause);
	} else if (!strcasecmp(command, "stop")) {
		if (call) {
			stop(chan, call);
		}
	} else if (!pause && strcasecmp(command, "resume")) {
		format_line(cause, CAUSE_SIZE, "the commands are start, pause, resume and stop");
	} else if (!call || call_pause(call, pause)) {
		format_line(cause, CAUSE_SIZE, "no analysis is running");
	}
	if (*cause) {
		ast_log(LOG_WARNING, "VOXCUE(%s) failed on %s: %s\n", command, ast_channel_name(chan), cause);
	}
	ast_channel_unlock(chan);

	if (failed) {
		events_summary(failed);
		ao2_ref(failed, -1);
	}
	return *cause ? -1 : 0;
}

void control_report(struct ast_channel *chan, struct report *report)
{
	SCOPED_CHANNELLOCK(lock, chan);

	call_report(find_call(chan), report);
}

int control_close(void)
{
	return __sync_bool_compare_and_swap(&datastores, 0, CLOSED) ? 0 : -1;
}

void control_open(void)
{
	datastores = 0;
}
