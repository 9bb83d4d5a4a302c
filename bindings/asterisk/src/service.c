/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Loads engines, and lets each live until the last call that started on it has ended. */
#include "asterisk.h"

#include "asterisk/lock.h"
#include "asterisk/utils.h"

#include "service.h"

#define MAX_DEFAULT_WORKERS 8
#define TAGS_AT_ONCE 64

/* Its lock also guards `current`, `last_failure`, and each service's `users` and `ended`. */
static AST_LIST_HEAD_STATIC(services, service);
static struct service *current;
static char last_failure[CAUSE_SIZE];

static int in_use(const struct service *service)
{
	SCOPED_MUTEX(lock, &services.lock);

	return service->users > 0;
}

static void free_parts(struct service *service)
{
	voxcue_engine_free(service->engine);
	settings_clear(&service->settings);
}

static void *dispatch(void *argument)
{
	struct service *service = argument;
	uint64_t tags[TAGS_AT_ONCE];

	while (in_use(service)) {
		size_t count = 0;

		voxcue_engine_wait(service->engine, -1, tags, ARRAY_LEN(tags), &count, NULL);
		for (size_t i = 0; i < count; i++) {
			service->on_events(tags[i]);
		}
	}
	free_parts(service);
	AST_LIST_LOCK(&services);
	service->ended = 1;
	AST_LIST_UNLOCK(&services);
	return NULL;
}

static void log_message(void *context, uint32_t level, const char *message)
{
	if (level == VOXCUE_LOG_INFO) {
		ast_verb(2, "voxcue: %s\n", message);
	} else {
		ast_log(level == VOXCUE_LOG_ERROR ? __LOG_ERROR : __LOG_WARNING, _A_, "voxcue: %s\n", message);
	}
}

static int open_engine(struct service *service, char cause[CAUSE_SIZE])
{
	const struct settings *settings = &service->settings;
	voxcue_engine_options options;
	voxcue_error *error;

	voxcue_engine_options_init(&options, sizeof(options));
	/* Asterisk's own media threads need the other half. */
	options.workers = settings->workers ?: MAX(1, MIN(MAX_DEFAULT_WORKERS, sysconf(_SC_NPROCESSORS_ONLN) / 2));
	options.anger_model = S_OR(settings->anger_model, NULL);
	options.emphasis_model = S_OR(settings->emphasis_model, NULL);
	options.second_opinion = S_OR(settings->second_opinion, NULL);
	options.runtime = S_OR(settings->runtime, NULL);
	options.provider = settings->cuda ? "cuda" : "cpu";
	options.log = log_message;
	service->info.struct_size = sizeof(service->info);
	if (voxcue_engine_new(&options, &service->engine, &error)
		|| voxcue_engine_get_info(service->engine, &service->info, &error)) {
		take_error(cause, error);
		return -1;
	}
	return 0;
}

static struct service *start_service(void (*on_events)(uint64_t tag), char cause[CAUSE_SIZE])
{
	struct service *service = ast_calloc(1, sizeof(*service));

	format_line(cause, CAUSE_SIZE, "out of memory or threads");
	if (!service) {
		return NULL;
	}
	service->on_events = on_events;
	service->users = 1; /* `current` */
	if (settings_read(&service->settings, cause) || open_engine(service, cause)
		|| ast_pthread_create(&service->dispatcher, NULL, dispatch, service)) {
		free_parts(service);
		ast_free(service);
		return NULL;
	}
	cause[0] = '\0';
	return service;
}

/* Joins the dispatchers that have ended, or with `all` waits for every one. */
static void reap(int all)
{
	for (;;) {
		struct service *service;

		AST_LIST_LOCK(&services);
		AST_LIST_TRAVERSE(&services, service, next) {
			if (all || service->ended) {
				AST_LIST_REMOVE(&services, service, next);
				break;
			}
		}
		AST_LIST_UNLOCK(&services);
		if (!service) {
			return;
		}
		pthread_join(service->dispatcher, NULL);
		ast_free(service);
	}
}

static void replace_current(struct service *service)
{
	SCOPED_MUTEX(lock, &services.lock);

	service_release(current); /* Asterisk's mutexes are recursive */
	current = service;
}

int service_load(void (*on_events)(uint64_t tag))
{
	char cause[CAUSE_SIZE];
	struct service *service = start_service(on_events, cause);

	reap(0);
	AST_LIST_LOCK(&services);
	ast_copy_string(last_failure, cause, sizeof(last_failure));
	if (service) {
		AST_LIST_INSERT_TAIL(&services, service, next);
		replace_current(service);
	} else {
		ast_log(LOG_ERROR, "voxcue %s: %s\n", current ? "keeps its previous settings" : "cannot analyse calls", cause);
	}
	AST_LIST_UNLOCK(&services);
	return service ? 0 : -1;
}

void service_unload(void)
{
	replace_current(NULL);
	reap(1);
}

struct service *service_acquire(char cause[CAUSE_SIZE])
{
	SCOPED_MUTEX(lock, &services.lock);

	ast_copy_string(cause, last_failure, CAUSE_SIZE);
	if (current) {
		current->users++;
	}
	return current;
}

void service_release(struct service *service)
{
	SCOPED_MUTEX(lock, &services.lock);

	if (service && !--service->users) {
		voxcue_engine_interrupt(service->engine, NULL);
	}
}

int service_count(void)
{
	SCOPED_MUTEX(lock, &services.lock);
	struct service *service;
	int count = 0;

	AST_LIST_TRAVERSE(&services, service, next) {
		count += !service->ended;
	}
	return count;
}
