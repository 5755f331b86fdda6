# These name the SDK of the ndfc-host that wrote this file. Where one is installed, they can be
# $(shell pkg-config --cflags ndfc) and $(shell pkg-config --libs ndfc).
NDFC_CFLAGS = {sdk_cflags}
NDFC_LIBS = {sdk_libs}

CFLAGS ?= -O2 -g -Wall -Wextra

plugin: plugin.c
	$(CC) -std=c11 $(CFLAGS) $(NDFC_CFLAGS) -o $@ $^ $(NDFC_LIBS)
