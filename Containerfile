# An image of ndfc-host, for docker and podman. docs/container.md says how to run it.

FROM debian:12-slim AS base
# The host name of a nearer Debian mirror. Of a whole address, only the host name is taken.
ARG DEBIAN_MIRROR=
RUN mirror="${DEBIAN_MIRROR#*://}" && if [ -n "$mirror" ]; then \
        sed -i "s|^URIs: http://[^/]*|URIs: http://${mirror%%/*}|" \
            /etc/apt/sources.list.d/debian.sources; \
    fi

FROM base AS build
WORKDIR /source
COPY . .
RUN ./dev package

FROM base
COPY --from=build /source/build-package/*.deb /tmp/
COPY conf/packaging/container-start /usr/local/bin/
# COPY keeps a file's mode, which in a checkout made under a strict umask shuts the user out.
RUN chmod 755 /usr/local/bin/container-start \
    && apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        /tmp/*.deb nano tini \
    && rm -rf /tmp/*.deb /var/lib/apt/lists/* \
    && useradd --uid 1000 --user-group --home-dir /data --no-create-home ndfc \
    && install -d -m 700 -o ndfc -g ndfc /data

# The volume is the home folder, so every path that the manual gives below ~ is on it.
ENV HOME=/data LANG=C.UTF-8 EDITOR=nano
USER 1000:1000
WORKDIR /data
VOLUME /data
# The console, and the listener for OneBot clients.
EXPOSE 8321 8080
HEALTHCHECK --start-period=60s CMD ["ndfc-host", "status"]
# tini passes signals on, and reaps the orphans of plugins.
ENTRYPOINT ["tini", "--", "container-start"]
CMD ["ndfc-host"]
