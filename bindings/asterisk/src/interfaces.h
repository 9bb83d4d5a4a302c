/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The three ways in: the dialplan function, the AMI actions and the CLI. Registering returns 0 on success. */
#pragma once

int function_register(void);
void function_unregister(void);

int actions_register(void);
void actions_unregister(void);

int cli_register(void);
void cli_unregister(void);
