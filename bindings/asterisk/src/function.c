/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The dialplan function VOXCUE(). */
#include "asterisk.h"

#include "asterisk/app.h"
#include "asterisk/module.h"
#include "asterisk/pbx.h"

#include "control.h"
#include "interfaces.h"
#include "readings.h"

/* Asterisk also evaluates functions without a channel, or on a dummy that has no media. */
static int lacks_channel(struct ast_channel *chan)
{
	if (chan && ast_channel_tech(chan)) {
		return 0;
	}
	ast_log(LOG_WARNING, "VOXCUE() needs a live channel. For a CDR, copy the value in a hangup handler\n");
	return 1;
}

static int read_value(struct ast_channel *chan, const char *function, char *name, char *out, size_t size)
{
	struct report report;
	char buffer[NAME_SIZE];

	if (lacks_channel(chan)) {
		return -1;
	}
	name = ast_strip(ast_strdupa(S_OR(name, "")));
	for (int reading = 0; reading < READING_COUNT; reading++) {
		if (!strcasecmp(name, reading_names[reading].dialplan)) {
			control_report(chan, &report);
			ast_copy_string(out, reading_text(reading, &report, buffer), size);
			return 0;
		}
	}
	ast_log(LOG_WARNING, "VOXCUE(%s) cannot be read; see 'core show function VOXCUE'\n", name);
	return -1;
}

static int write_command(struct ast_channel *chan, const char *function, char *command, const char *value)
{
	AST_DECLARE_APP_ARGS(start, AST_APP_ARG(side); AST_APP_ARG(profile););
	char *text = ast_strdupa(S_OR(value, ""));
	char cause[CAUSE_SIZE];

	if (lacks_channel(chan)) {
		return -1;
	}
	AST_STANDARD_APP_ARGS(start, text);
	return control_command(chan, ast_strip(ast_strdupa(S_OR(command, ""))), ast_strip(start.side) ?: "",
		ast_strip(start.profile), cause);
}

/* The help is not XML, which Asterisk would read only at its next start. */
static struct ast_custom_function function = {
	.name = "VOXCUE",
	.synopsis = "Hears anger and word emphasis in the customer's speech.",
	.syntax = "VOXCUE(command|value)",
	.desc =
		"Analyses one side of a channel in the background until it is stopped or the\n"
		"channel hangs up. Results come as AMI events, as a jump that a profile in\n"
		"voxcue.conf asks for, and as the values below. Analyse customers only, and tell them.\n"
		"\n"
		"  Set(VOXCUE(start)=side[,profile])\n"
		"      side is rx if the customer is this channel's own party, or tx if the\n"
		"      customer's voice is sent to it.\n"
		"  Set(VOXCUE(pause)=)  Set(VOXCUE(resume)=)  Set(VOXCUE(stop)=)\n",
	.arguments =
		"state            unknown (no speech yet), calm or angry\n"
		"score            the latest anger score, from 0 to 1; empty before any speech\n"
		"peak             the highest score so far\n"
		"angry_seconds    speech heard as angry\n"
		"speech_seconds   all speech\n"
		"dropped_seconds  audio not analysed because of overload\n"
		"emphasis_count   emphasised words\n"
		"status           off, running, paused, stopped or error\n"
		"cause            what went wrong, if anything did\n",
	.seealso = "TALK_DETECT(), 'voxcue show status', 'manager show command VoxcueStart'",
	.read = read_value,
	.write = write_command,
};

int function_register(void)
{
	return ast_custom_function_register(&function);
}

void function_unregister(void)
{
	ast_custom_function_unregister(&function);
}
