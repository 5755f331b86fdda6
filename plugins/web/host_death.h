/* When the host is killed, the kernel kills its plugins at once, and their clients would see only a
 * closed connection. */
#ifndef PLUGINS_WEB_HOST_DEATH_H
#define PLUGINS_WEB_HOST_DEATH_H

/* Lets this process stop as usual instead, which answers those who wait. If it hangs, it is still
 * ended, three seconds later. */
void host_death_allow_last_responses(void);

#endif
