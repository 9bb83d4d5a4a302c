// The readers' C API: what it gives for good files, and that every function survives bad arguments.

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "voxcue.h"

static voxcue_error *error;

static void check(int holds, const char *what, int line) {
    if (!holds) {
        fprintf(stderr, "line %d: %s\n%s\n", line, what, error ? voxcue_error_message(error) : "");
        exit(1);
    }
    voxcue_error_free(error);
    error = NULL;
}

#define CHECK(condition) check(condition, #condition, __LINE__)
#define OK(call) CHECK((call) == VOXCUE_OK && !error)
#define FAILS(call, status, cause) CHECK((call) == (status) && error && strstr(voxcue_error_message(error), cause))
#define BAD(call, cause) FAILS(call, VOXCUE_ERROR_ARGUMENT, cause)
#define SAME(text, expected) CHECK(strcmp(text, expected) == 0)

static void put(const char *path, const char *content, size_t bytes) {
    FILE *file = fopen(path, "wb");
    CHECK(file && fwrite(content, 1, bytes, file) == bytes && fclose(file) == 0);
}

#define PUT(path, literal) put(path, literal, sizeof literal - 1)

static void audio_is_read_in_planes(void) {
    // A header that promises four stereo frames, and three of them.
    PUT("a.wav", "RIFF\x34\0\0\0WAVEfmt \x10\0\0\0\1\0\2\0\x40\x1f\0\0\0\x7d\0\0\4\0\x10\0data\x10\0\0\0"
                 "\0\x40\0\xc0\0\x20\0\xe0\0\x10\0\xf0");
    PUT("a.raw", "\xff\xff\xff");
    voxcue_audio *audio;
    voxcue_audio_info info = {.struct_size = sizeof info}, unsized = {0};
    float samples[4];
    size_t count;

    OK(voxcue_audio_open("a.wav", &audio, &error));
    OK(voxcue_audio_read(audio, samples, 2, &count, &error));
    CHECK(count == 2 && samples[0] == 0.5f && samples[1] == 0.25f && samples[2] == -0.5f && samples[3] == -0.25f);
    OK(voxcue_audio_read(audio, NULL, 0, &count, &error));
    OK(voxcue_audio_read(audio, samples, 2, &count, &error));
    CHECK(count == 1 && samples[0] == 0.125f && samples[2] == -0.125f);
    OK(voxcue_audio_get_info(audio, &info, &error));
    CHECK(info.rate_hz == 8000 && info.channels == 2 && info.expected_frames == 3 && strstr(info.warning, "cut"));

    BAD(voxcue_audio_get_info(NULL, &info, &error), "audio is NULL");
    BAD(voxcue_audio_get_info(audio, NULL, &error), "info is NULL");
    BAD(voxcue_audio_get_info(audio, &unsized, &error), "struct_size");
    BAD(voxcue_audio_read(NULL, samples, 2, &count, &error), "audio is NULL");
    BAD(voxcue_audio_read(audio, NULL, 2, &count, &error), "samples is NULL");
    BAD(voxcue_audio_read(audio, samples, SIZE_MAX, &count, &error), "negative");
    BAD(voxcue_audio_read(audio, samples, 2, NULL, &error), "count is NULL");
    voxcue_audio_free(audio);

    OK(voxcue_audio_open_raw("a.raw", "g722", 0, 1, &audio, &error));
    OK(voxcue_audio_get_info(audio, &info, &error));
    CHECK(info.rate_hz == 16000 && info.expected_frames == 6 && strcmp(info.codec, "G.722") == 0);
    voxcue_audio_free(audio);

    BAD(voxcue_audio_open(NULL, &audio, &error), "path is NULL");
    CHECK(audio == NULL);
    BAD(voxcue_audio_open("a.wav", NULL, &error), "audio is NULL");
    FAILS(voxcue_audio_open("absent.wav", &audio, &error), VOXCUE_ERROR_IO, "absent.wav");
    FAILS(voxcue_audio_open("a.raw", &audio, &error), VOXCUE_ERROR_FORMAT, "no header");
    BAD(voxcue_audio_open_raw("a.raw", NULL, 0, 1, &audio, &error), "no raw encoding");
    BAD(voxcue_audio_open_raw("a.raw", "\xff", 0, 1, &audio, &error), "UTF-8");
    FAILS(voxcue_audio_open_raw("a.raw", "ulaw", 0, 0, &audio, &error), VOXCUE_ERROR_FORMAT, "no channels");
    FAILS(voxcue_audio_open_raw("a.raw", "ulaw", 0, UINT32_MAX, &audio, &error), VOXCUE_ERROR_LIMIT, "channels");
    FAILS(voxcue_audio_open_raw("a.raw", "ulaw", 1, 1, &audio, &error), VOXCUE_ERROR_LIMIT, "1 Hz");
    voxcue_audio_free(NULL);
}

static void words_are_read_found_and_dealt_to_channels(void) {
    PUT("a.csv", "word;start;end;channel\nnever;0,5;1;1\n20;;;\n");
    voxcue_words *words, *chosen;
    voxcue_words_entry entry = {.struct_size = sizeof entry};
    size_t count;

    OK(voxcue_words_read("a.csv", NULL, NULL, &words, &error));
    OK(voxcue_words_get(words, 1, &entry, &error));
    CHECK(strcmp(entry.text, "20") == 0 && isnan(entry.start_s) && entry.channel == -1 && entry.emphasized == -1);
    voxcue_words_free(words);

    OK(voxcue_words_find("a.wav", 2, "", &words, &error));
    FAILS(voxcue_words_of_channel(words, 1, 2, -1, &chosen, &error), VOXCUE_ERROR_FORMAT, "choose the channel");
    BAD(voxcue_words_of_channel(words, 2, 2, 0, &chosen, &error), "no channel 2");
    BAD(voxcue_words_of_channel(words, 0, UINT32_MAX, 0, &chosen, &error), "channels is");
    BAD(voxcue_words_of_channel(NULL, 0, 2, 0, &chosen, &error), "words is NULL");
    BAD(voxcue_words_of_channel(words, 0, 2, 0, NULL, &error), "chosen is NULL");
    OK(voxcue_words_of_channel(words, 1, 2, 0, &chosen, &error));
    voxcue_words_free(words);
    OK(voxcue_words_count(chosen, &count, &error));
    OK(voxcue_words_get(chosen, 0, &entry, &error));
    CHECK(count == 1 && strcmp(entry.text, "never") == 0 && entry.start_s == 0.5 && entry.end_s == 1);

    BAD(voxcue_words_count(NULL, &count, &error), "words is NULL");
    BAD(voxcue_words_count(chosen, NULL, &error), "count is NULL");
    BAD(voxcue_words_get(NULL, 0, &entry, &error), "words is NULL");
    BAD(voxcue_words_get(chosen, 1, &entry, &error), "no word 1");
    BAD(voxcue_words_get(chosen, 0, NULL, &error), "entry is NULL");
    voxcue_words_free(chosen);
    BAD(voxcue_words_read("", NULL, NULL, &words, &error), "path is NULL or empty");
    BAD(voxcue_words_read("a.csv", NULL, NULL, NULL, &error), "words is NULL");
    FAILS(voxcue_words_read("a.wav", NULL, NULL, &words, &error), VOXCUE_ERROR_FORMAT, "a.wav");
    BAD(voxcue_words_find(NULL, 1, NULL, &words, &error), "path is NULL");
    BAD(voxcue_words_find("a.wav", 0, NULL, &words, &error), "channels is 0");
    BAD(voxcue_words_find("a.wav", 1, NULL, NULL, &error), "words is NULL");
    voxcue_words_free(NULL);
}

static void a_table_gives_rows_cells_and_problems(void) {
    PUT("table.csv", "path,speaker,ratings,Sex,note\nabsent.wav,bob,1\na.wav,ann,2 2 3,female\n");
    voxcue_table *table;
    voxcue_table_info info = {.struct_size = sizeof info};
    voxcue_table_row row = {.struct_size = sizeof row};
    voxcue_table_problem problem = {.struct_size = sizeof problem};
    const char *text;

    OK(voxcue_table_read("table.csv", NULL, &table, &error));
    OK(voxcue_table_get_info(table, &info, &error));
    CHECK(info.rows == 1 && info.columns == 5 && info.problems == 1 && strcmp(info.kind, "clips") == 0);
    OK(voxcue_table_get_row(table, 0, &row, &error));
    CHECK(row.row == 3 && row.channel == -1 && isnan(row.end_s) && row.rating_count == 3 && row.ratings[2] == 3);
    SAME(row.path, "a.wav");
    SAME(row.speaker, "ann");
    SAME(row.label, "angry");
    SAME(row.two_class_label, "");
    OK(voxcue_table_column_name(table, 3, &text, &error));
    SAME(text, "Sex");
    OK(voxcue_table_cell(table, 0, 3, &text, &error));
    SAME(text, "female");
    OK(voxcue_table_cell(table, 0, 4, &text, &error));
    SAME(text, "");
    OK(voxcue_table_get_problem(table, 0, &problem, &error));
    CHECK(problem.row == 2 && strcmp(problem.kind, "missing_file") == 0 && strstr(problem.message, "absent.wav"));

    BAD(voxcue_table_get_info(NULL, &info, &error), "table is NULL");
    BAD(voxcue_table_get_info(table, NULL, &error), "info is NULL");
    BAD(voxcue_table_get_row(NULL, 0, &row, &error), "table is NULL");
    BAD(voxcue_table_get_row(table, 1, &row, &error), "no row 1");
    BAD(voxcue_table_get_row(table, 0, NULL, &error), "row is NULL");
    BAD(voxcue_table_column_name(NULL, 0, &text, &error), "table is NULL");
    BAD(voxcue_table_column_name(table, 5, &text, &error), "no column 5");
    BAD(voxcue_table_column_name(table, 0, NULL, &error), "name is NULL");
    BAD(voxcue_table_cell(NULL, 0, 0, &text, &error), "table is NULL");
    BAD(voxcue_table_cell(table, 1, 0, &text, &error), "no row 1");
    BAD(voxcue_table_cell(table, 0, SIZE_MAX, &text, &error), "no column");
    BAD(voxcue_table_cell(table, 0, 0, NULL, &error), "cell is NULL");
    BAD(voxcue_table_get_problem(NULL, 0, &problem, &error), "table is NULL");
    BAD(voxcue_table_get_problem(table, 1, &problem, &error), "no problem 1");
    BAD(voxcue_table_get_problem(table, 0, NULL, &error), "problem is NULL");
    voxcue_table_free(table);
    BAD(voxcue_table_read(NULL, NULL, &table, &error), "path is NULL");
    BAD(voxcue_table_read("table.csv", "rows", &table, &error), "no kind of table");
    BAD(voxcue_table_read("table.csv", NULL, NULL, &error), "table is NULL");
    FAILS(voxcue_table_read("table.csv", "words", &table, &error), VOXCUE_ERROR_FORMAT, "word table");
    voxcue_table_free(NULL);
}

int main(void) {
    audio_is_read_in_planes();
    words_are_read_found_and_dealt_to_channels();
    a_table_gives_rows_cells_and_problems();
    return 0;
}
