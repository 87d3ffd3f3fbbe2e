/* This process, and those that it starts. */
#include "base/windows/wide.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <psapi.h>
#include <shellapi.h>
#include <stdlib.h>
#include <string.h>

/* Characters in the longest command line that Terrella makes, with its final zero. */
#define LINE_SIZE ((size_t)2 * PATH_SIZE)

/* The C library keeps this many streams. */
#define MOST_STREAMS 512

/* They last as long as the process. NULL if one cannot be had. */
static char **arguments_in_utf8(int *count) {
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), count);
    char **words = wide ? calloc((size_t)*count + 1, sizeof *words) : NULL;
    for (int k = 0; words && k < *count; k++) {
        int size = WideCharToMultiByte(CP_UTF8, 0, wide[k], -1, NULL, 0, NULL, NULL);
        words[k] = malloc((size_t)size);
        if (!words[k])
            return NULL; /* NOLINT(clang-analyzer-unix.Malloc) */
        WideCharToMultiByte(CP_UTF8, 0, wide[k], -1, words[k], size, NULL, NULL);
    }
    LocalFree(wide);
    return words;
}

void process_begin(int *count, char ***words) {
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    SetConsoleOutputCP(CP_UTF8);
    int unicode_count;
    char **unicode_words = arguments_in_utf8(&unicode_count);
    if (!unicode_words)
        return;
    *count = unicode_count;
    *words = unicode_words;
}

void environment_set_default(const char *name, const char *value) {
    if (!getenv(name))
        _putenv_s(name, value);
}

uint32_t process_id(void) {
    return GetCurrentProcessId();
}

uint64_t process_peak_memory(void) {
    PROCESS_MEMORY_COUNTERS counters = {0};
    GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
    return counters.PeakWorkingSetSize;
}

size_t process_open_file_limit(void) {
    return MOST_STREAMS;
}

typedef struct command_line {
    wchar_t text[LINE_SIZE];
    size_t length; /* which goes on counting when the text is full */
} command_line;

static void append(command_line *line, wchar_t character, size_t times) {
    for (; times > 0; times--, line->length++)
        if (line->length < LINE_SIZE)
            line->text[line->length] = character;
}

/* A program gets one line, and splits it itself. Within quotes, a quote is written \" and the
 * backslashes before any quote are doubled. */
static void append_quoted(command_line *line, const wchar_t *word) {
    append(line, L'"', 1);
    size_t backslashes = 0;
    for (; *word; word++) {
        if (*word == L'"')
            append(line, L'\\', backslashes + 1);
        backslashes = *word == L'\\' ? backslashes + 1 : 0;
        append(line, *word, 1);
    }
    append(line, L'\\', backslashes);
    append(line, L'"', 1);
}

/* With no `file`, the first word is looked for on the PATH. Gives 0, or why it failed. */
static int spawn(const wchar_t *file, const char *const *words, HANDLE input, HANDLE output,
                 HANDLE *child) {
    command_line line = {0};
    for (; *words; words++) {
        wchar_t word[PATH_SIZE];
        if (!text_to_wide(*words, word))
            return errno;
        append_quoted(&line, word);
        append(&line, words[1] ? L' ' : L'\0', 1);
    }
    if (line.length > LINE_SIZE)
        return E2BIG;
    SetHandleInformation(input, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    SetHandleInformation(output, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    STARTUPINFOW start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = input,
                          .hStdOutput = output,
                          .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION started;
    if (!CreateProcessW(file, line.text, NULL, NULL, TRUE, 0, NULL, NULL, &start, &started))
        return errno_from_windows();
    CloseHandle(started.hThread);
    *child = started.hProcess;
    return 0;
}

static bool wait_for_success(HANDLE child) {
    DWORD outcome = 1;
    WaitForSingleObject(child, INFINITE);
    GetExitCodeProcess(child, &outcome);
    CloseHandle(child);
    return outcome == 0;
}

trl_status run_own_program(const char *const *words, trl_error *error) {
    wchar_t own_file[PATH_SIZE] = {0};
    GetModuleFileNameW(NULL, own_file, PATH_SIZE);
    HANDLE child = NULL;
    int cause = spawn(own_file, words, GetStdHandle(STD_INPUT_HANDLE),
                      GetStdHandle(STD_OUTPUT_HANDLE), &child);
    if (cause)
        return FAIL(error, TRL_ERROR_FILE, "cannot run %s: %s", words[0], strerror(cause));
    return wait_for_success(child) ? TRL_OK : FAIL(error, TRL_ERROR_FILE, "%s failed", words[0]);
}

trl_status program_start(const char *const *words, FILE *output, system_program *program,
                         trl_error *error) {
    HANDLE reading;
    HANDLE writing;
    if (!CreatePipe(&reading, &writing, NULL, 0))
        return FAIL(error, TRL_ERROR_FILE, "cannot run %s: %s", words[0],
                    strerror(errno_from_windows()));
    FILE *input = stream_of_handle(writing, "wb");
    HANDLE child = NULL;
    int cause = input ? spawn(NULL, words, reading, handle_of_stream(output), &child) : ENOMEM;
    CloseHandle(reading);
    if (!cause) {
        *program = (system_program){input, words[0], (intptr_t)child};
        return TRL_OK;
    }
    if (input)
        fclose(input);
    return FAIL(error, TRL_ERROR_FILE, "cannot run %s: %s", words[0], strerror(cause));
}

trl_status program_finish(system_program *program, trl_error *error) {
    bool was_fed = !ferror(program->input);
    was_fed &= fclose(program->input) == 0;
    program->input = NULL;
    if (!wait_for_success((HANDLE)(intptr_t)program->process) || !was_fed)
        return FAIL(error, TRL_ERROR_FILE, "%s failed", program->name);
    return TRL_OK;
}
