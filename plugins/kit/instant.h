/* Times as platforms write them. */
#ifndef PLUGINS_KIT_INSTANT_H
#define PLUGINS_KIT_INSTANT_H

/* The Unix seconds of an RFC 3339 time, such as 2026-01-02T03:04:05.678+08:00; or 0. With no offset
 * it is UTC. */
double kit_instant(const char *text);

#endif
