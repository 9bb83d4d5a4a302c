/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turns the library's events into AMI events and jumps. */
#pragma once

#include "call.h"

/* Handles all that the stream with this tag has to say. Runs on its service's dispatcher thread. */
void events_dispatch(uint64_t tag);

/* Hold no lock. */
void events_summary(struct call *call);
