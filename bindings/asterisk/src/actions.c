/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The AMI actions, which do to a live channel what VOXCUE() does in the dialplan. */
#include "asterisk.h"

#include "asterisk/manager.h"
#include "asterisk/module.h"

#include "control.h"
#include "interfaces.h"

#define PREFIX "Voxcue"
#define CHANNEL_HELP "Channel: the name or unique ID of a live channel.\n"

static const struct {
	const char *name;
	const char *synopsis;
	const char *description;
} actions[] = {
	{ PREFIX "Start", "Start hearing anger",
		CHANNEL_HELP
		"Side: rx if the customer is that channel's own party, tx if the customer's voice is sent to it.\n"
		"Profile: optional, a section of voxcue.conf.\n" },
	{ PREFIX "Pause", "Pause hearing anger", CHANNEL_HELP },
	{ PREFIX "Resume", "Resume hearing anger", CHANNEL_HELP },
	{ PREFIX "Stop", "Stop hearing anger", CHANNEL_HELP },
};

static int run_action(struct mansession *session, const struct message *message)
{
	const char *command = astman_get_header(message, "Action") + strlen(PREFIX);
	const char *name = astman_get_header(message, "Channel");
	struct ast_channel *chan = *name ? ast_channel_get_by_name(name) : NULL;
	char cause[CAUSE_SIZE];

	if (!chan) {
		astman_send_error(session, message, *name ? "No such channel" : "No channel specified");
	} else if (control_command(chan, command, astman_get_header(message, "Side"),
		astman_get_header(message, "Profile"), cause)) {
		astman_send_error(session, message, cause);
	} else {
		astman_send_ack(session, message, NULL);
	}
	ast_channel_cleanup(chan);
	return 0;
}

int actions_register(void)
{
	int failed = 0;

	for (size_t i = 0; i < ARRAY_LEN(actions); i++) {
		failed |= ast_manager_register2(actions[i].name, EVENT_FLAG_CALL, run_action, AST_MODULE_SELF,
			actions[i].synopsis, actions[i].description);
	}
	return failed;
}

void actions_unregister(void)
{
	for (size_t i = 0; i < ARRAY_LEN(actions); i++) {
		ast_manager_unregister(actions[i].name);
	}
}
