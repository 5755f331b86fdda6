#include "cli/help.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/flags.h"

enum {
    TERM_COLUMNS = 22
};

static void print_entry(const char *term, const char *meaning)
{
    if (strlen(term) > TERM_COLUMNS)
        printf("  %s\n  %*s  %s\n", term, TERM_COLUMNS, "", meaning);
    else
        printf("  %-*s  %s\n", TERM_COLUMNS, term, meaning);
}

bool help_in_group(const cli_command *command, const char *group)
{
    size_t size = strlen(group);
    if (size == 0)
        return *command->name;
    return strncmp(command->name, group, size) == 0 && command->name[size] == ' ';
}

static void print_commands(const char *group, const cli_command *const *commands)
{
    const char *heading = "\nCommands:\n";
    for (; *commands; commands++) {
        if (!help_in_group(*commands, group))
            continue;
        printf("%s", heading);
        heading = "";
        print_entry((*commands)->name, (*commands)->summary);
    }
}

static void print_flags(const cli_command *command)
{
    puts("\nFlags:");
    for (size_t i = 0; flags_at(command, i); i++) {
        const cli_flag *flag = flags_at(command, i);
        char *term = ndfc_format("--%s %s", flag->name, flag->placeholder ? flag->placeholder : "");
        print_entry(term, flag->help);
        free(term);
    }
}

void help_command(const cli_command *command, const cli_command *const *commands)
{
    const char *parts[] = {command->name, "[FLAG]...",
                           command->arguments ? command->arguments : ""};
    printf("Usage: ndfc-host");
    for (size_t i = 0; i < NDFC_COUNT(parts); i++)
        if (*parts[i])
            printf(" %s", parts[i]);
    printf("\n\n%s.\n", command->summary);
    if (command->details)
        printf("\n%s\n", command->details);
    print_commands(command->name, commands);
    print_flags(command);
}

void help_group(const char *group, const cli_command *const *commands)
{
    printf("Usage: ndfc-host %s COMMAND [FLAG]...\n", group);
    print_commands(group, commands);
}
