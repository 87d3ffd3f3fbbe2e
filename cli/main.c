/* The terrella command: picks a subcommand, and turns its status into a message and an exit code.
 *
 * Its folders are common, commands, viewer and bench. The last three include only common and
 * themselves. Of the library, all of them use only src/base and the public headers. */
#include "base/host.h"
#include "base/presets.h"
#include "base/system.h"
#include "bench/bench.h"
#include "commands/commands.h"
#include "common/console.h"
#include "common/flags.h"
#include "viewer/view.h"

#include <stdio.h>
#include <stdlib.h>

#define EXIT_USAGE 2

/* In the order that help lists them. */
static const command_desc *const commands[] = {
    &render_command, &fly_command,     &lidar_command,     &view_command,
    &height_command, &raycast_command, &instances_command, &craters_command,
    &export_command, &info_command,    &bench_command,
};

static void print_commands(FILE *stream) {
    fputs("Terrella draws a planet from orbit to the centimetre, and says where the ground is.\n\n"
          "Usage: terrella COMMAND [SCENE] [flags]\n\n",
          stream);
    for (size_t k = 0; k < COUNT_OF(commands); k++)
        fprintf(stream, "  %-10s %s\n", commands[k]->name, commands[k]->summary);
    fputs(
        "\nSCENE is a preset (" PRESETS_IN_WORDS "), a\n"
        "scene file, or files of elevation, imagery, tiles and vectors, as in\n"
        "terrella render dem.tif map.osm.pbf -o town.png\n"
        "terrella COMMAND --help lists a command's flags; terrella --version gives the version.\n",
        stream);
}

static trl_status find_command(const char *name, const command_desc **command, trl_error *error) {
    for (size_t k = 0; k < COUNT_OF(commands); k++) {
        if (strcmp(name, commands[k]->name) == 0) {
            *command = commands[k];
            return TRL_OK;
        }
    }
    return FAIL_USAGE(error, "unknown command \"%s\"; terrella --help lists them", name);
}

/* With no name, lists the commands. */
static trl_status help_with(const char *name, trl_error *error) {
    if (!name) {
        print_commands(stdout);
        return TRL_OK;
    }
    const command_desc *command;
    TRY(find_command(name, &command, error));
    print_help(command);
    return TRL_OK;
}

/* `words` follow the program's name. There is at least one. */
static trl_status run(int count, char **words, trl_error *error) {
    const char *name = words[0];
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0)
        return help_with(count > 1 ? words[1] : NULL, error);
    if (strcmp(name, "--version") == 0) {
        printf("terrella %s\n", trl_version());
        return TRL_OK;
    }

    const command_desc *command;
    command_options options;
    TRY(find_command(name, &command, error));
    TRY(parse_flags(command, count - 1, words + 1, &options, error));
    if (options.help) {
        print_help(command);
        return TRL_OK;
    }
    return command->run(&options, error);
}

static void set_up_libraries(void) {
    /* In MiB. The world has a cache of its own, and GDAL's would grow to a twentieth of the
     * machine's memory. */
    environment_set_default("GDAL_CACHEMAX", "48");
    /* Mesa's layer for choosing a device prints errors where there is no desktop. */
    environment_set_default("NODEVICE_SELECT", "1");
}

int main(int count, char **words) {
    process_begin(&count, &words);
    if (count < 2) {
        print_commands(stderr);
        return EXIT_USAGE;
    }
    set_up_libraries();

    trl_error error = {0};
    trl_status status = run(count - 1, words + 1, &error);
    if (status == TRL_OK)
        status = flush_standard_output(&error);
    if (status == TRL_OK)
        return console_saw_errors() ? EXIT_FAILURE : EXIT_SUCCESS;
    const char *flag = status == TRL_ERROR_BUDGET ? "--memory: " : "";
    fprintf(stderr, "terrella: %s%s\n", flag, error.message);
    return status == STATUS_USAGE ? EXIT_USAGE : EXIT_FAILURE;
}
