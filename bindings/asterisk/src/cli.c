/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The console commands `voxcue show ...`. */
#include "asterisk.h"

#include "asterisk/cli.h"
#include "asterisk/module.h"

#include "interfaces.h"
#include "readings.h"

/* The same answers from every command: its name and usage when asked, and `show` when it is run. */
static char *handle(struct ast_cli_entry *entry, int step, struct ast_cli_args *args, char *command, const char *usage,
	void (*show)(int fd, const struct service *service, const char *cause))
{
	char cause[CAUSE_SIZE];
	struct service *service;

	if (step == CLI_INIT) {
		entry->command = command;
		entry->usage = usage;
	}
	if (step == CLI_INIT || step == CLI_GENERATE) {
		return NULL;
	}
	if (args->argc != entry->args) {
		return CLI_SHOWUSAGE;
	}
	service = service_acquire(cause);
	show(args->fd, service, cause);
	service_release(service);
	return CLI_SUCCESS;
}

static __attribute__((format(printf, 3, 4))) void show_line(int fd, const char *label, const char *format, ...)
{
	char value[CAUSE_SIZE], line[CAUSE_SIZE + NAME_SIZE];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(value, sizeof(value), format, arguments);
	va_end(arguments);
	format_line(line, sizeof(line), "%-18s%s", label, value);
	ast_cli(fd, "%s\n", line);
}

static void show_status(int fd, const struct service *service, const char *cause)
{
	voxcue_engine_stats stats = { .struct_size = sizeof(stats) };
	char buffer[NAME_SIZE];

	show_line(fd, "Status:", "%s", service ? "ready" : "error");
	show_line(fd, "Last load:", "%s", S_OR(cause, "ok"));
	show_line(fd, "Version:", "%s", voxcue_version());
	show_line(fd, "Calls:", "%d", ao2_container_count(calls_open()));
	show_line(fd, "Engines:", "%d", service_count());
	if (!service) {
		return;
	}
	show_line(fd, "Workers:", "%u", service->info.workers);
	show_line(fd, "Runtime:", "%s, %s", service->info.runtime_version, service->info.runtime_path);
	show_line(fd, "Provider:", "%s, %s", service->info.provider, service->info.simd);
	show_line(fd, "Anger model:", "%s", service->info.anger_model);
	show_line(fd, "Second opinion:", "%s", S_OR(service->info.second_opinion, "none"));
	show_line(fd, "Emphasis model:", "%s", service->info.emphasis_model);

	voxcue_engine_get_stats(service->engine, &stats, NULL);
	ast_cli(fd, "\nSince the last load\n");
	show_line(fd, "Started:", "%" PRIu64, stats.streams_total);
	show_line(fd, "Failed:", "%" PRIu64, stats.streams_failed);
	show_line(fd, "Analysed seconds:", "%s", format_decimal(buffer, stats.duration_s));
	show_line(fd, "Dropped seconds:", "%s", format_decimal(buffer, stats.dropped_s));
}

static void show_channels(int fd, const struct service *service, const char *cause)
{
#define ROW "%-32s %-16s %-4s %-8s %-8s %-6s %-6s %s\n"
	struct ao2_iterator calls = ao2_iterator_init(calls_open(), 0);
	char score[NAME_SIZE], peak[NAME_SIZE], rate[NAME_SIZE];
	struct report report;

	ast_cli(fd, ROW, "Channel", "Profile", "Side", "Status", "State", "Score", "Peak", "Hz");
	for (struct call *call; (call = ao2_iterator_next(&calls)); ao2_ref(call, -1)) {
		ao2_lock(call);
		call_report(call, &report);
		snprintf(rate, sizeof(rate), "%u", call->rate_hz);
		ao2_unlock(call);
		ast_cli(fd, ROW, report.party.channel, call->profile.name,
			call->customer == AST_AUDIOHOOK_DIRECTION_READ ? "rx" : "tx",
			reading_text(READING_STATUS, &report, score), reading_text(READING_STATE, &report, score),
			reading_text(READING_SCORE, &report, score), reading_text(READING_PEAK, &report, peak), rate);
	}
	ao2_iterator_destroy(&calls);
#undef ROW
}

/* In the form of voxcue.conf. */
static void show_profiles(int fd, const struct service *service, const char *cause)
{
	for (size_t i = 0; service && i < AST_VECTOR_SIZE(&service->settings.profiles); i++) {
		const struct profile *profile = AST_VECTOR_GET_ADDR(&service->settings.profiles, i);
		char buffer[NAME_SIZE];

		ast_cli(fd, "[%s]\nsensitivity = %s\n", profile->name, format_decimal(buffer, profile->sensitivity));
		if (*profile->context) {
			ast_cli(fd, "goto = %s,%s,%d\n", profile->context, profile->extension, profile->priority);
		}
		ast_cli(fd, "goto_when_bridged = %s\nemphasis = %s\nemphasis_events = %s\nemphasis_interval = %s\n\n",
			AST_YESNO(profile->goto_when_bridged), AST_YESNO(profile->emphasis), AST_YESNO(profile->emphasis_events),
			format_decimal(buffer, profile->emphasis_interval_s));
	}
}

static char *handle_status(struct ast_cli_entry *entry, int step, struct ast_cli_args *args)
{
	return handle(entry, step, args, "voxcue show status",
		"Usage: voxcue show status\n       Shows the models, the load, and why the last reload failed.\n", show_status);
}

static char *handle_channels(struct ast_cli_entry *entry, int step, struct ast_cli_args *args)
{
	return handle(entry, step, args, "voxcue show channels",
		"Usage: voxcue show channels\n       Lists the channels that are being analysed.\n", show_channels);
}

static char *handle_profiles(struct ast_cli_entry *entry, int step, struct ast_cli_args *args)
{
	return handle(entry, step, args, "voxcue show profiles",
		"Usage: voxcue show profiles\n       Shows the profiles that new calls can use.\n", show_profiles);
}

static struct ast_cli_entry commands[] = {
	AST_CLI_DEFINE(handle_status, "Show voxcue's models and load"),
	AST_CLI_DEFINE(handle_channels, "List the channels that voxcue analyses"),
	AST_CLI_DEFINE(handle_profiles, "Show voxcue's profiles"),
};

int cli_register(void)
{
	return ast_cli_register_multiple(commands, ARRAY_LEN(commands));
}

void cli_unregister(void)
{
	ast_cli_unregister_multiple(commands, ARRAY_LEN(commands));
}
