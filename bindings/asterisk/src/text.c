/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Text that stays on one line, and numbers that ignore the locale. */
#include "asterisk.h"

#include <math.h>

#include "text.h"

void format_line(char *out, size_t size, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(out, size, format, arguments);
	va_end(arguments);
	for (; *out; out++) {
		if ((unsigned char) *out < ' ' || *out == 0x7f) {
			*out = ' ';
		}
	}
}

void take_error(char cause[CAUSE_SIZE], voxcue_error *error)
{
	format_line(cause, CAUSE_SIZE, "%s", voxcue_error_message(error));
	voxcue_error_free(error);
}

const char *format_decimal(char out[NAME_SIZE], double value)
{
	out[0] = '\0';
	if (isfinite(value)) {
		long long thousandths = llround(value * 1000);

		snprintf(out, NAME_SIZE, "%lld.%03lld", thousandths / 1000, thousandths % 1000);
	}
	return out;
}

int parse_decimal(const char *text, double *value)
{
	double scale = 1;
	int digits = 0, fraction = 0;

	for (*value = 0; *text; text++) {
		if (*text >= '0' && *text <= '9') {
			*value = *value * 10 + (*text - '0');
			scale *= fraction ? 10 : 1;
			digits++;
		} else if ((*text != '.' && *text != ',') || fraction++) {
			return -1;
		}
	}
	*value /= scale;
	return digits && isfinite(*value) ? 0 : -1;
}
