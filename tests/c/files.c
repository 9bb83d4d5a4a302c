// The readers' C API: what it gives for good files, and that every function survives bad arguments.

#include "check.h"

#define BAD(cause, call) FAILS(VOXCUE_ERROR_ARGUMENT, cause, call)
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

    OK(voxcue_audio_open("a.wav", &audio, NULL));
    OK(voxcue_audio_read(audio, samples, 2, &count, NULL));
    CHECK(count == 2 && samples[0] == 0.5f && samples[1] == 0.25f && samples[2] == -0.5f && samples[3] == -0.25f);
    OK(voxcue_audio_read(audio, NULL, 0, &count, NULL));
    OK(voxcue_audio_read(audio, samples, 2, &count, NULL));
    CHECK(count == 1 && samples[0] == 0.125f && samples[2] == -0.125f);
    OK(voxcue_audio_get_info(audio, &info, NULL));
    CHECK(info.rate_hz == 8000 && info.channels == 2 && info.expected_frames == 3 && strstr(info.warning, "cut"));

    BAD("audio is NULL", voxcue_audio_get_info(NULL, &info, &error));
    BAD("info is NULL", voxcue_audio_get_info(audio, NULL, &error));
    BAD("struct_size", voxcue_audio_get_info(audio, &unsized, &error));
    BAD("audio is NULL", voxcue_audio_read(NULL, samples, 2, &count, &error));
    BAD("samples is NULL", voxcue_audio_read(audio, NULL, 2, &count, &error));
    BAD("negative", voxcue_audio_read(audio, samples, SIZE_MAX, &count, &error));
    BAD("count is NULL", voxcue_audio_read(audio, samples, 2, NULL, &error));
    voxcue_audio_free(audio);

    OK(voxcue_audio_open_raw("a.raw", "g722", 0, 1, &audio, NULL));
    OK(voxcue_audio_get_info(audio, &info, NULL));
    CHECK(info.rate_hz == 16000 && info.expected_frames == 6 && strcmp(info.codec, "G.722") == 0);
    voxcue_audio_free(audio);

    BAD("path is NULL", voxcue_audio_open(NULL, &audio, &error));
    CHECK(audio == NULL);
    BAD("audio is NULL", voxcue_audio_open("a.wav", NULL, &error));
    FAILS(VOXCUE_ERROR_IO, "absent.wav", voxcue_audio_open("absent.wav", &audio, &error));
    FAILS(VOXCUE_ERROR_FORMAT, "no header", voxcue_audio_open("a.raw", &audio, &error));
    BAD("no raw encoding", voxcue_audio_open_raw("a.raw", NULL, 0, 1, &audio, &error));
    BAD("UTF-8", voxcue_audio_open_raw("a.raw", "\xff", 0, 1, &audio, &error));
    FAILS(VOXCUE_ERROR_FORMAT, "no channels", voxcue_audio_open_raw("a.raw", "ulaw", 0, 0, &audio, &error));
    FAILS(VOXCUE_ERROR_LIMIT, "channels", voxcue_audio_open_raw("a.raw", "ulaw", 0, UINT32_MAX, &audio, &error));
    FAILS(VOXCUE_ERROR_LIMIT, "1 Hz", voxcue_audio_open_raw("a.raw", "ulaw", 1, 1, &audio, &error));
    voxcue_audio_free(NULL);
}

static void words_are_read_found_and_dealt_to_channels(void) {
    PUT("a.csv", "word;start;end;channel\nnever;0,5;1;1\n20;;;\n");
    voxcue_words *words, *chosen;
    voxcue_words_entry entry = {.struct_size = sizeof entry};
    size_t count;

    OK(voxcue_words_read("a.csv", NULL, NULL, &words, NULL));
    OK(voxcue_words_get(words, 1, &entry, NULL));
    CHECK(strcmp(entry.text, "20") == 0 && isnan(entry.start_s) && entry.channel == -1 && entry.emphasized == -1);
    voxcue_words_free(words);

    OK(voxcue_words_find("a.wav", 2, "", &words, NULL));
    FAILS(VOXCUE_ERROR_FORMAT, "choose the channel", voxcue_words_of_channel(words, 1, 2, -1, &chosen, &error));
    BAD("no channel 2", voxcue_words_of_channel(words, 2, 2, 0, &chosen, &error));
    BAD("channels is", voxcue_words_of_channel(words, 0, UINT32_MAX, 0, &chosen, &error));
    BAD("words is NULL", voxcue_words_of_channel(NULL, 0, 2, 0, &chosen, &error));
    BAD("chosen is NULL", voxcue_words_of_channel(words, 0, 2, 0, NULL, &error));
    OK(voxcue_words_of_channel(words, 1, 2, 0, &chosen, NULL));
    voxcue_words_free(words);
    OK(voxcue_words_count(chosen, &count, NULL));
    OK(voxcue_words_get(chosen, 0, &entry, NULL));
    CHECK(count == 1 && strcmp(entry.text, "never") == 0 && entry.start_s == 0.5 && entry.end_s == 1);

    BAD("words is NULL", voxcue_words_count(NULL, &count, &error));
    BAD("count is NULL", voxcue_words_count(chosen, NULL, &error));
    BAD("words is NULL", voxcue_words_get(NULL, 0, &entry, &error));
    BAD("no word 1", voxcue_words_get(chosen, 1, &entry, &error));
    BAD("entry is NULL", voxcue_words_get(chosen, 0, NULL, &error));
    voxcue_words_free(chosen);
    BAD("path is NULL or empty", voxcue_words_read("", NULL, NULL, &words, &error));
    BAD("words is NULL", voxcue_words_read("a.csv", NULL, NULL, NULL, &error));
    FAILS(VOXCUE_ERROR_FORMAT, "a.wav", voxcue_words_read("a.wav", NULL, NULL, &words, &error));
    BAD("path is NULL", voxcue_words_find(NULL, 1, NULL, &words, &error));
    BAD("channels is 0", voxcue_words_find("a.wav", 0, NULL, &words, &error));
    BAD("words is NULL", voxcue_words_find("a.wav", 1, NULL, NULL, &error));
    voxcue_words_free(NULL);
}

static void a_table_gives_rows_cells_and_problems(void) {
    PUT("table.csv", "path,speaker,ratings,Sex,note\nabsent.wav,bob,1\na.wav,ann,2 2 3,female\n");
    voxcue_table *table;
    voxcue_table_info info = {.struct_size = sizeof info};
    voxcue_table_row row = {.struct_size = sizeof row};
    voxcue_table_problem problem = {.struct_size = sizeof problem};
    const char *text;

    OK(voxcue_table_read("table.csv", NULL, &table, NULL));
    OK(voxcue_table_get_info(table, &info, NULL));
    CHECK(info.rows == 1 && info.columns == 5 && info.problems == 1 && strcmp(info.kind, "clips") == 0);
    OK(voxcue_table_get_row(table, 0, &row, NULL));
    CHECK(row.row == 3 && row.channel == -1 && isnan(row.end_s) && row.rating_count == 3 && row.ratings[2] == 3);
    SAME(row.path, "a.wav");
    SAME(row.speaker, "ann");
    SAME(row.label, "angry");
    SAME(row.two_class_label, "");
    OK(voxcue_table_column_name(table, 3, &text, NULL));
    SAME(text, "Sex");
    OK(voxcue_table_cell(table, 0, 3, &text, NULL));
    SAME(text, "female");
    OK(voxcue_table_cell(table, 0, 4, &text, NULL));
    SAME(text, "");
    OK(voxcue_table_get_problem(table, 0, &problem, NULL));
    CHECK(problem.row == 2 && strcmp(problem.kind, "missing_file") == 0 && strstr(problem.message, "absent.wav"));

    BAD("table is NULL", voxcue_table_get_info(NULL, &info, &error));
    BAD("info is NULL", voxcue_table_get_info(table, NULL, &error));
    BAD("table is NULL", voxcue_table_get_row(NULL, 0, &row, &error));
    BAD("no row 1", voxcue_table_get_row(table, 1, &row, &error));
    BAD("row is NULL", voxcue_table_get_row(table, 0, NULL, &error));
    BAD("table is NULL", voxcue_table_column_name(NULL, 0, &text, &error));
    BAD("no column 5", voxcue_table_column_name(table, 5, &text, &error));
    BAD("name is NULL", voxcue_table_column_name(table, 0, NULL, &error));
    BAD("table is NULL", voxcue_table_cell(NULL, 0, 0, &text, &error));
    BAD("no row 1", voxcue_table_cell(table, 1, 0, &text, &error));
    BAD("no column", voxcue_table_cell(table, 0, SIZE_MAX, &text, &error));
    BAD("cell is NULL", voxcue_table_cell(table, 0, 0, NULL, &error));
    BAD("table is NULL", voxcue_table_get_problem(NULL, 0, &problem, &error));
    BAD("no problem 1", voxcue_table_get_problem(table, 1, &problem, &error));
    BAD("problem is NULL", voxcue_table_get_problem(table, 0, NULL, &error));
    voxcue_table_free(table);
    BAD("path is NULL", voxcue_table_read(NULL, NULL, &table, &error));
    BAD("no kind of table", voxcue_table_read("table.csv", "rows", &table, &error));
    BAD("table is NULL", voxcue_table_read("table.csv", NULL, NULL, &error));
    FAILS(VOXCUE_ERROR_FORMAT, "word table", voxcue_table_read("table.csv", "words", &table, &error));
    voxcue_table_free(NULL);
}

int main(void) {
    char folder[] = "/tmp/voxcue-XXXXXX";
    CHECK(mkdtemp(folder) && chdir(folder) == 0);
    audio_is_read_in_planes();
    words_are_read_found_and_dealt_to_channels();
    a_table_gives_rows_cells_and_problems();
    CHECK(!remove("a.wav") && !remove("a.raw") && !remove("a.csv") && !remove("table.csv") && !remove(folder));
    return 0;
}
