/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sends an angry caller to the profile's `goto`. */
#pragma once

#include "call.h"

/* Returns the outcome, for the alert's event. Hold no channel's or call's lock. */
const char *redirect_caller(struct call *call);
