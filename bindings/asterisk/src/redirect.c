/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sends an angry caller to the profile's `goto`, unless that would take them away from a person. */
#include "asterisk.h"

#include "asterisk/bridge.h"
#include "asterisk/bridge_technology.h"
#include "asterisk/core_local.h"
#include "asterisk/pbx.h"

#include "redirect.h"

#define MAX_LOCAL_HOPS 8

/* Parking is no person, nor is a Local channel that only runs dialplan. Whatever else is bridged may be one. */
static int bridged_to_person(struct ast_channel *chan, int hops_left)
{
	RAII_VAR(struct ast_bridge *, bridge, NULL, ao2_cleanup);
	RAII_VAR(struct ast_channel *, peer, NULL, ao2_cleanup);
	RAII_VAR(struct ast_channel *, other_half, NULL, ao2_cleanup);
	int holding;

	ast_channel_lock(chan);
	bridge = ast_channel_get_bridge(chan);
	ast_channel_unlock(chan);
	if (!bridge) {
		return 0;
	}

	ast_bridge_lock(bridge);
	holding = bridge->technology && (bridge->technology->capabilities & AST_BRIDGE_CAPABILITY_HOLDING);
	ast_bridge_unlock(bridge);
	if (holding) {
		return 0;
	}

	if (hops_left && (peer = ast_channel_bridge_peer(chan))) {
		ast_channel_lock(peer);
		if (!strcmp(ast_channel_tech(peer)->type, "Local")) {
			other_half = ast_local_get_peer(peer);
		}
		ast_channel_unlock(peer);
	}
	return !other_half || bridged_to_person(other_half, hops_left - 1);
}

/* A jump would cut short the hang-up logic of a call that is ending, or pull a ringing one out of its Dial. */
static int can_jump(struct ast_channel *chan, const struct call *call)
{
	SCOPED_CHANNELLOCK(lock, chan);

	return call->hook.status == AST_AUDIOHOOK_STATUS_RUNNING && !ast_check_hangup(chan)
		&& (ast_channel_pbx(chan) || ast_channel_state(chan) == AST_STATE_UP);
}

const char *redirect_caller(struct call *call)
{
	RAII_VAR(struct ast_channel *, chan, NULL, ao2_cleanup);
	const struct profile *profile = &call->profile;
	struct report report;

	if (!*profile->context) {
		return "off";
	}
	if (call->customer != AST_AUDIOHOOK_DIRECTION_READ) {
		return "not-customer";
	}
	/* A second jump would cost the caller their place in the queue to which the first one led. */
	if (call->redirected) {
		return "already";
	}

	/* The unique ID stays with the call through a masquerade, and the channel object does not. */
	call_report(call, &report);
	if (report.status != STATUS_RUNNING || !(chan = ast_channel_get_by_name(report.party.uniqueid))) {
		return "inactive";
	}
	/* Asterisk hangs up a channel that jumps to nowhere. Without a channel, a slow switch cannot hold this one up. */
	if (!ast_exists_extension(NULL, profile->context, profile->extension, profile->priority, report.party.number)) {
		ast_log(LOG_WARNING, "%s stays where it is: profile '%s' has goto = %s,%s,%d, which is not in the dialplan\n",
			report.party.channel, profile->name, profile->context, profile->extension, profile->priority);
		return "failed";
	}
	if (!profile->goto_when_bridged && bridged_to_person(chan, MAX_LOCAL_HOPS)) {
		return "bridged";
	}
	if (!can_jump(chan, call)) {
		return "inactive";
	}
	call->redirected = !ast_async_goto(chan, profile->context, profile->extension, profile->priority);
	return call->redirected ? "done" : "failed";
}
