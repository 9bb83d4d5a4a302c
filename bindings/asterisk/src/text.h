/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Text that stays on one line, and numbers that ignore the locale. */
#pragma once

#include <stddef.h>
#include <voxcue.h>

/* Room for a name or a number, and for a message. Longer text is cut. */
#define NAME_SIZE 160
#define CAUSE_SIZE 1024

/* Like snprintf, but control characters become spaces, so that the result cannot add a line to an AMI message. */
void format_line(char *out, size_t size, const char *format, ...) __attribute__((format(printf, 3, 4)));

/* Puts the library's message on one line, and frees the error. */
void take_error(char cause[CAUSE_SIZE], voxcue_error *error);

/* Writes a value that is not negative with three decimals after a point, or "" for NaN. Returns `out`. */
const char *format_decimal(char out[NAME_SIZE], double value);

/* Reads "0.25" or "0,25". Returns 0 on success. */
int parse_decimal(const char *text, double *value);
