/* The door to Windows. Files are checked with the C library's own wide calls. */
#include "support/check.h"

#include "base/system.h"

#include <errno.h>
#include <io.h>
#include <locale.h>

#define FOLDER "Höhe 山 🌍"
#define WIDE_FOLDER L"Höhe 山 🌍"

static void write_text(const char *name, const char *text) {
    whole_file file;
    OK(whole_file_open(&file, name, WHOLE_FILE_OUTPUT, &error));
    fputs(text, file.stream);
    OK(whole_file_close(&file, TRL_OK, &error));
}

static const char *text_of(FILE *stream) {
    static char text[256];
    CHECK(stream, "there is no such file");
    text[fread(text, 1, sizeof text - 1, stream)] = 0;
    fclose(stream);
    return text;
}

static bool add_name(void *names, const char *name) {
    size_t used = strlen(names);
    snprintf((char *)names + used, PATH_SIZE - used, "%s;", name);
    return true;
}

static const char *names_in(const char *folder) {
    static char names[PATH_SIZE];
    names[0] = 0;
    assert_true(folder_visit(folder, add_name, names));
    return names;
}

TEST(paths_are_utf8_and_bytes_are_kept) {
    folder_make(FOLDER "\\ü");
    write_text(FOLDER "/ü/ñ.txt", "a\nb\x1a!");
    assert_string_equal(text_of(_wfopen(WIDE_FOLDER L"\\ü\\ñ.txt", L"rb")), "a\nb\x1a!");
    assert_string_equal(text_of(file_open(FOLDER "\\ü\\ñ.txt")), "a\nb\x1a!");
    assert_string_equal(names_in(FOLDER "/ü"), "ñ.txt;");
    file_facts facts;
    assert_true(file_facts_of(FOLDER "/ü/ñ.txt", &facts));
    assert_true(facts.is_regular && !facts.is_link && facts.size == 5 && facts.idle_seconds < 600);
    assert_true(file_facts_of(FOLDER, &facts) && facts.is_folder);
    assert_true(path_is_writable(FOLDER) && path_is_readable(FOLDER));
    assert_false(path_exists("H\xf6he"));
    assert_int_equal(errno, EILSEQ);
}

TEST(a_path_may_be_longer_than_260_characters) {
    char path[400] = "";
    memset(path, 'a', sizeof path - 1);
    path[200] = 0;
    folder_make(path);
    path[200] = '/';
    write_text(path, "far");
    assert_string_equal(text_of(file_open(path)), "far");
}

TEST(drives_and_backslashes_are_known) {
    assert_true(path_is_absolute("C:\\a") && path_is_absolute("\\\\server\\a"));
    assert_false(path_is_absolute("a\\b"));
    assert_string_equal(path_last_part("C:/a\\b.tif"), "b.tif");
}

TEST(a_file_is_replaced_only_when_it_is_finished) {
    folder_make("replaced");
    write_text("replaced/a", "earlier");
    whole_file file;
    OK(whole_file_open(&file, "replaced/a", WHOLE_FILE_OUTPUT, &error));
    fputs("abandoned", file.stream);
    assert_int_equal(whole_file_close(&file, TRL_ERROR_MEMORY, NULL), TRL_ERROR_MEMORY);
    assert_string_equal(text_of(file_open("replaced/a")), "earlier");
    write_text("replaced/a", "later");
    assert_string_equal(text_of(file_open("replaced/a")), "later");
    assert_string_equal(names_in("replaced"), "a;");
    write_text("NUL", "nothing");
    FAILS(whole_file_open(&file, "absent/a", WHOLE_FILE_OUTPUT, &error), TRL_ERROR_FILE,
          "cannot write absent/a: No such file");
    FAILS(whole_file_open(&file, "replaced", WHOLE_FILE_OUTPUT, &error), TRL_ERROR_FILE,
          "Is a directory");
}

TEST(a_cache_file_is_named_while_open_and_kept_while_held) {
    whole_file file;
    OK(whole_file_open(&file, "cached", WHOLE_FILE_CACHE, &error));
    assert_int_equal(file_write_at(file.stream, 3, "def", 3), 0);
    assert_int_equal(file_write_at(file.stream, 0, "abc", 3), 0);
    OK(whole_file_commit(&file, &error));
    file_hold(file.stream);
    char text[4] = "";
    assert_int_equal(file_read_at(file.stream, 2, text, 3), 0);
    assert_string_equal(text, "cde");
    assert_int_equal(file_read_at(file.stream, 4, text, 3), EIO);
    assert_false(file_remove_unless_held("cached"));
    fclose(file.stream);
    assert_string_equal(text_of(file_open("cached")), "abcdef");
    assert_true(file_remove_unless_held("cached"));
    assert_int_equal(_access("cached", 0), -1);
}

TEST(the_cache_folder_is_in_the_users_local_data) {
    folder_make(FOLDER);
    _wputenv(L"LOCALAPPDATA=" WIDE_FOLDER);
    char path[PATH_SIZE];
    assert_true(user_cache_folder(path));
    assert_string_equal(path, FOLDER "\\terrella");
    assert_int_equal(_waccess(WIDE_FOLDER L"\\terrella", 0), 0);
}

TEST(a_library_is_loaded_or_named) {
    double (*cosine)(double) = NULL;
    shared_library library = {.file = "absent.dll",
                              .purpose = "cosines",
                              .function_names = (const char *const[]){"cos", NULL},
                              .functions = &cosine};
    FAILS(library_load(&library, &error), TRL_ERROR_FILE, "cosines need absent.dll");
    library.file = "msvcrt.dll";
    OK(library_load(&library, &error));
    CHECK(cosine && cosine(0) == 1, "it is not the cosine");
}

TEST(numbers_have_a_point_in_any_locale) {
    assert_non_null(setlocale(LC_NUMERIC, "German"));
    plain_locale held = locale_enter();
    double plain = strtod("1.5", NULL);
    locale_leave(held);
    double german = strtod("2,5", NULL);
    setlocale(LC_NUMERIC, "C");
    assert_true(plain == 1.5 && german == 2.5);
}

TEST(text_and_bytes_are_searched) {
    const char *text = "Tree_LoD2";
    assert_ptr_equal(strcasestr(text, "lod"), text + 5);
    assert_null(strcasestr(text, "lod22"));
    assert_ptr_equal(memmem(text, 9, "D2", 2), text + 7);
    assert_null(memmem(text, 8, "D2", 2));
}

/* What this program does when a test starts it with arguments. */
static int echo(int count, char **words) {
    for (int k = 1; k < count; k++)
        printf("[%s]", words[k]);
    for (int byte = getchar(); byte != EOF; byte = getchar())
        putchar(byte);
    return 0;
}

TEST(a_program_gets_its_words_and_input_as_they_are) {
    const char *const words[] = {"windows-system", "a b", "\"q\" & r", "c:\\d\\", "", "山", NULL};
    whole_file output;
    system_program program;
    OK(whole_file_open(&output, "echoed", WHOLE_FILE_OUTPUT, &error));
    FAILS(program_start((const char *const[]){"absent", NULL}, output.stream, &program, &error),
          TRL_ERROR_FILE, "cannot run absent: No such file");
    OK(program_start(words, output.stream, &program, &error));
    fputs("1\n2", program.input);
    OK(program_finish(&program, &error));
    OK(whole_file_close(&output, TRL_OK, &error));
    assert_string_equal(text_of(file_open("echoed")), "[a b][\"q\" & r][c:\\d\\][][山]1\n2");
}

int main(int count, char **words) {
    process_begin(&count, &words);
    if (count > 1)
        return echo(count, words);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_are_utf8_and_bytes_are_kept),
        cmocka_unit_test(a_path_may_be_longer_than_260_characters),
        cmocka_unit_test(drives_and_backslashes_are_known),
        cmocka_unit_test(a_file_is_replaced_only_when_it_is_finished),
        cmocka_unit_test(a_cache_file_is_named_while_open_and_kept_while_held),
        cmocka_unit_test(the_cache_folder_is_in_the_users_local_data),
        cmocka_unit_test(a_library_is_loaded_or_named),
        cmocka_unit_test(numbers_have_a_point_in_any_locale),
        cmocka_unit_test(text_and_bytes_are_searched),
        cmocka_unit_test(a_program_gets_its_words_and_input_as_they_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
