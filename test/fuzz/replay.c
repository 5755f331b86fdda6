/* Stands in for libFuzzer in the ordinary tests: gives a target each file of a folder. */
#include <glob.h>
#include <stdio.h>
#include <unistd.h>

#include "fuzz.h"

static void replay(const char *path)
{
    static char chunk[1 << 16];
    FILE *file = ndfc_must(fopen(path, "rb"));
    size_t size = fread(chunk, 1, sizeof chunk, file);
    REQUIRE(size > 0 && feof(file));
    fclose(file);
    /* A block of just this size, so that ASan sees a read past its end. */
    uint8_t *data = memcpy(ndfc_alloc(size), chunk, size);
    fprintf(stderr, "%s\n", path);
    LLVMFuzzerTestOneInput(data, size);
    free(data);
}

int main(int count, char **arguments)
{
    glob_t seeds = {0};
    REQUIRE(count == 2 && chdir(arguments[1]) == 0 && glob("*", 0, NULL, &seeds) == 0);
    for (size_t i = 0; i < seeds.gl_pathc; i++)
        replay(seeds.gl_pathv[i]);
    globfree(&seeds);
    return 0;
}
