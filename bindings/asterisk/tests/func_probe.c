/* SPDX-License-Identifier: GPL-2.0-or-later */
/* PROBE(), for the tests: the things that can only be done or seen from inside Asterisk's process. */
#define ASTMM_LIBC ASTMM_IGNORE /* or asterisk.h would hide malloc from malloc.h */
#include "asterisk.h"

#include <locale.h>
#include <malloc.h>
#include <signal.h>
#include <sys/syscall.h>

#include "asterisk/module.h"
#include "asterisk/pbx.h"

static volatile sig_atomic_t stalling;

static void stall(int signal_number)
{
	while (stalling) {
		usleep(50000);
	}
}

/* ${PROBE(heap)}: the bytes that malloc has handed out. ${PROBE(address)}: which object the channel is. */
static int read_probe(struct ast_channel *chan, const char *function, char *name, char *out, size_t size)
{
	struct mallinfo2 heap = mallinfo2();

	snprintf(out, size, "%zu", strcmp(name, "heap") ? (size_t) chan : heap.uordblks + heap.hblkhd);
	return 0;
}

/* PROBE(locale)=NAME sets how numbers are written. PROBE(stall)=TID holds up a thread until PROBE(stall)=0. */
static int write_probe(struct ast_channel *chan, const char *function, char *name, const char *value)
{
	if (!strcmp(name, "locale")) {
		return setlocale(LC_NUMERIC, value) ? 0 : -1;
	}
	stalling = atoi(value) != 0;
	signal(SIGRTMIN, stall);
	return stalling ? syscall(SYS_tgkill, getpid(), atoi(value), SIGRTMIN) : 0;
}

static struct ast_custom_function function = {
	.name = "PROBE",
	.synopsis = "Test probe",
	.read = read_probe,
	.write = write_probe,
};

static int unload_module(void)
{
	return ast_custom_function_unregister(&function);
}

static enum ast_module_load_result load_module(void)
{
	return ast_custom_function_register(&function) ? AST_MODULE_LOAD_DECLINE : AST_MODULE_LOAD_SUCCESS;
}

AST_MODULE_INFO_STANDARD_EXTENDED(ASTERISK_GPL_KEY, "Test probe");
