/* The terrella command: picks a subcommand, and turns its status into a message and an exit code.
 */
#include "common/cli.h"

#include <signal.h>

static const command *const commands[] = {&render_command, &fly_command,     &view_command,
                                          &height_command, &raycast_command, &instances_command,
                                          &export_command, &info_command,    &bench_command};

static void print_commands(FILE *to) {
    fputs("Terrella draws a planet from orbit to the centimetre, and says where the ground "
          "is.\n\nUsage: terrella COMMAND [SCENE] [flags]\n\n",
          to);
    for (size_t k = 0; k < COUNT_OF(commands); k++)
        fprintf(to, "  %-10s %s\n", commands[k]->name, commands[k]->summary);
    fputs(
        "\nSCENE is a preset (earthlike, moonlike, island), a scene file or an elevation raster.\n"
        "terrella COMMAND --help lists a command's flags; terrella --version gives the version.\n",
        to);
}

static trl_status run(int count, char **words, trl_error *error) {
    const char *name = words[0];
    bool help = strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0;
    if (help && count == 1)
        return print_commands(stdout), TRL_OK;
    if (strcmp(name, "--version") == 0)
        return printf("terrella %s\n", trl_version()), TRL_OK;
    name = help ? words[1] : name;
    for (size_t k = 0; k < COUNT_OF(commands); k++) {
        if (strcmp(name, commands[k]->name) != 0)
            continue;
        options o = {0};
        if (!help)
            TRY(parse_options(commands[k], count - 1, words + 1, &o, error));
        return help || o.help ? (print_help(commands[k]), TRL_OK) : commands[k]->run(&o, error);
    }
    return usage_error(error, "unknown command \"%s\"; terrella --help lists them", name);
}

int main(int count, char **words) {
    if (count < 2)
        return print_commands(stderr), EXIT_USAGE;
    /* A closed pipe or a file past its size limit becomes an error that can be reported. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* The world has a cache of its own, and GDAL's would grow to a twentieth of the machine. */
    setenv("GDAL_CACHEMAX", "48", 0);
    /* Mesa's layer for choosing a device prints errors where there is no desktop. */
    setenv("NODEVICE_SELECT", "1", 0);
    trl_error error = {0};
    trl_status status = run(count - 1, words + 1, &error);
    if (status == TRL_OK)
        status = finish_output(&error);
    if (status != TRL_OK)
        fprintf(stderr, "terrella: %s\n", error.message);
    return status == STATUS_USAGE                     ? EXIT_USAGE
           : status != TRL_OK || console_saw_errors() ? EXIT_FAILURE
                                                      : EXIT_SUCCESS;
}
