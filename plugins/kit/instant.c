#include "plugins/kit/instant.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

double kit_instant(const char *text)
{
    struct tm parts = {0};
    const char *rest = strptime(text, "%Y-%m-%dT%H:%M:%S", &parts);
    if (!rest)
        return 0;

    /* strtod gets only the digits, since it would read an exponent too. */
    size_t size = *rest == '.' ? 1 + strspn(rest + 1, "0123456789") : 0;
    char fraction[20] = "";
    memcpy(fraction, rest, size < sizeof fraction ? size : sizeof fraction - 1);
    double seconds = (double)timegm(&parts) + strtod(fraction, NULL);
    return strptime(rest + size, "%z", &parts) ? seconds - (double)parts.tm_gmtoff : seconds;
}
