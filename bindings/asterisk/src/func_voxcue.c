/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Loads, reloads and unloads the module. */
#include "asterisk.h"

#include "asterisk/module.h"

#include "control.h"
#include "events.h"
#include "interfaces.h"

static int unload_module(void)
{
	/* Asterisk refuses by itself, unless it is forced. */
	if (control_close()) {
		ast_log(LOG_WARNING, "voxcue cannot unload until the channels that it has analysed hang up\n");
		return -1;
	}
	cli_unregister();
	actions_unregister();
	function_unregister();
	service_unload();
	calls_destroy();
	return 0;
}

static int reload_module(void)
{
	return service_load(events_dispatch) ? AST_MODULE_LOAD_DECLINE : AST_MODULE_LOAD_SUCCESS;
}

static enum ast_module_load_result load_module(void)
{
	if (calls_init()) {
		return AST_MODULE_LOAD_DECLINE;
	}
	control_open();
	/* The module loads even without a model, so that the dialplan can read the cause and a reload can mend it. */
	service_load(events_dispatch);
	if (function_register() || actions_register() || cli_register()) {
		unload_module();
		return AST_MODULE_LOAD_DECLINE;
	}
	return AST_MODULE_LOAD_SUCCESS;
}

AST_MODULE_INFO(ASTERISK_GPL_KEY, AST_MODFLAG_DEFAULT, "Anger and emphasis detection",
	.support_level = AST_MODULE_SUPPORT_EXTENDED,
	.load = load_module,
	.reload = reload_module,
	.unload = unload_module,
);
