/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads voxcue.conf. Any mistake refuses the whole file, with a cause that names its line. */
#include "asterisk.h"

#include <voxcue.h>

#include "asterisk/app.h"
#include "asterisk/config.h"

#include "settings.h"

#define FILE_NAME "voxcue.conf"
#define MAX_WORKERS 256

/* Each reader returns NULL, or what is wrong with the value. */

static const char *read_path(const char *value, char out[PATH_MAX])
{
	ast_copy_string(out, value, PATH_MAX);
	/* Asterisk's working directory depends on how it was started. */
	return !*value || *value == '/' ? NULL : "must be an absolute path";
}

static const char *read_flag(const char *value, int *out)
{
	*out = !!ast_true(value);
	return *out || ast_false(value) ? NULL : "must be yes or no";
}

static int read_count(const char *value, unsigned int limit, unsigned int *out)
{
	char rest;

	return sscanf(value, "%9u%c", out, &rest) == 1 && *out >= 1 && *out <= limit;
}

static const char *read_target(const char *value, struct profile *profile)
{
	AST_DECLARE_APP_ARGS(target, AST_APP_ARG(context); AST_APP_ARG(extension); AST_APP_ARG(priority););
	char text[CAUSE_SIZE];
	unsigned int priority;

	profile->context[0] = '\0';
	if (!*value) {
		return NULL;
	}
	ast_copy_string(text, value, sizeof(text));
	AST_STANDARD_APP_ARGS(target, text);
	if (target.argc != 3 || !read_count(ast_strip(target.priority), INT_MAX, &priority)) {
		return "must be context,extension,priority with a numeric priority";
	}
	target.context = ast_strip(target.context);
	target.extension = ast_strip(target.extension);
	if (!*target.context || strlen(target.context) >= sizeof(profile->context)
		|| !*target.extension || strlen(target.extension) >= sizeof(profile->extension)) {
		return "has a context or extension that is empty or too long";
	}
	strcpy(profile->context, target.context);
	strcpy(profile->extension, target.extension);
	profile->priority = priority;
	return NULL;
}

static const char *read_general(const char *key, const char *value, struct settings *settings)
{
	if (!strcasecmp(key, "anger_model")) {
		return read_path(value, settings->anger_model);
	} else if (!strcasecmp(key, "emphasis_model")) {
		return read_path(value, settings->emphasis_model);
	} else if (!strcasecmp(key, "second_opinion")) {
		return read_path(value, settings->second_opinion);
	} else if (!strcasecmp(key, "runtime")) {
		return read_path(value, settings->runtime);
	} else if (!strcasecmp(key, "provider")) {
		settings->cuda = !strcasecmp(value, "cuda");
		return settings->cuda || !strcasecmp(value, "cpu") ? NULL : "must be cpu or cuda";
	} else if (!strcasecmp(key, "workers")) {
		return read_count(value, MAX_WORKERS, &settings->workers) ? NULL
			: "must be a whole number from 1 to " __stringify(MAX_WORKERS);
	}
	return "is no setting of [general]";
}

static const char *read_profile(const char *key, const char *value, struct profile *profile)
{
	if (!strcasecmp(key, "sensitivity")) {
		return parse_decimal(value, &profile->sensitivity) || profile->sensitivity > 1
			? "must be a number from 0 to 1" : NULL;
	} else if (!strcasecmp(key, "goto")) {
		return read_target(value, profile);
	} else if (!strcasecmp(key, "goto_when_bridged")) {
		return read_flag(value, &profile->goto_when_bridged);
	} else if (!strcasecmp(key, "emphasis")) {
		return read_flag(value, &profile->emphasis);
	} else if (!strcasecmp(key, "emphasis_events")) {
		return read_flag(value, &profile->emphasis_events);
	} else if (!strcasecmp(key, "emphasis_interval")) {
		return parse_decimal(value, &profile->emphasis_interval_s) ? "must be a number of seconds" : NULL;
	}
	return "is no setting of a profile";
}

static struct profile new_profile(const char *name)
{
	struct profile profile = { .emphasis = 1, .emphasis_interval_s = 2 };
	voxcue_stream_options defaults;

	voxcue_stream_options_init(&defaults, sizeof(defaults));
	profile.sensitivity = defaults.sensitivity;
	format_line(profile.name, sizeof(profile.name), "%s", name);
	return profile;
}

static int add_profile(struct settings *settings, const struct profile *profile, char cause[CAUSE_SIZE])
{
	const char *fault = NULL;

	if (settings_profile(settings, profile->name)) {
		fault = "appears twice";
	} else if (profile->emphasis_events && !profile->emphasis) {
		fault = "has emphasis_events, which needs emphasis = yes";
	} else if (AST_VECTOR_APPEND(&settings->profiles, *profile)) {
		fault = "does not fit in memory";
	}
	if (fault) {
		format_line(cause, CAUSE_SIZE, FILE_NAME ": [%s] %s", profile->name, fault);
	}
	return fault ? -1 : 0;
}

static int read_section(struct ast_category *section, struct settings *settings, char cause[CAUSE_SIZE])
{
	struct profile profile = new_profile(ast_category_get_name(section));
	int general = !strcasecmp(profile.name, "general");

	for (struct ast_variable *line = ast_category_first(section); line; line = line->next) {
		const char *fault = general ? read_general(line->name, line->value, settings)
			: read_profile(line->name, line->value, &profile);

		if (fault) {
			format_line(cause, CAUSE_SIZE, FILE_NAME " line %d: '%s' %s (its value is '%s')",
				line->lineno, line->name, fault, line->value);
			return -1;
		}
	}
	return general ? 0 : add_profile(settings, &profile, cause);
}

int settings_read(struct settings *settings, char cause[CAUSE_SIZE])
{
	struct ast_config *file = ast_config_load(FILE_NAME, (struct ast_flags) { 0 });
	struct profile fallback = new_profile(DEFAULT_PROFILE);
	struct ast_category *section = NULL;
	int failed = 0;

	if (file == CONFIG_STATUS_FILEINVALID) {
		format_line(cause, CAUSE_SIZE, FILE_NAME " has a syntax error; the log names its line");
		return -1;
	}
	if (file != CONFIG_STATUS_FILEMISSING) {
		while (!failed && (section = ast_category_browse_filtered(file, NULL, section, NULL))) {
			failed = read_section(section, settings, cause);
		}
		ast_config_destroy(file);
	}
	return failed || settings_profile(settings, DEFAULT_PROFILE) ? failed : add_profile(settings, &fallback, cause);
}

void settings_clear(struct settings *settings)
{
	AST_VECTOR_FREE(&settings->profiles);
}

const struct profile *settings_profile(const struct settings *settings, const char *name)
{
	for (size_t i = 0; i < AST_VECTOR_SIZE(&settings->profiles); i++) {
		const struct profile *profile = AST_VECTOR_GET_ADDR(&settings->profiles, i);

		if (!strcasecmp(profile->name, name)) {
			return profile;
		}
	}
	return NULL;
}
