# A QQ bot: ndfc-host, and NapCat as its OneBot client. docs/container.md has the steps.
# Set the variables in a file .env beside this one, and other changes in compose.override.yaml.

services:
  bot:
    build:
      context: .
      dockerfile: Containerfile
      args:
        DEBIAN_MIRROR: ${DEBIAN_MIRROR:-}
    restart: unless-stopped
    environment:
      TZ: ${TZ:-Asia/Shanghai}
    # Only the console is published. NapCat dials ws://bot:8080/ws on the network that they share.
    ports:
      - "127.0.0.1:8321:8321"
    volumes:
      - bot:/data
    # The host takes up to 13 s to finish its calls and stop its plugins.
    stop_grace_period: 30s
    # Podman leaves the Containerfile's health check out of an image in its default format.
    healthcheck:
      test: ["CMD", "ndfc-host", "status"]
      start_period: 60s
    cap_drop: [ALL]
    security_opt: [no-new-privileges]
    # Docker's default keeps a log for ever.
    logging: &bounded
      driver: json-file
      options:
        max-size: 50m

  napcat:
    image: mlikiowa/napcat-docker:latest
    restart: unless-stopped
    environment:
      NAPCAT_UID: "1000"
      NAPCAT_GID: "1000"
      # With the bot's QQ number, a restart uses the saved login and asks for no QR code.
      ACCOUNT: ${QQ_ACCOUNT:-}
    # A fixed address, as in NapCat's own examples, so that a new container is the same device.
    mac_address: "02:6e:64:66:63:01"
    ports:
      - "127.0.0.1:6099:6099"
    volumes:
      - napcat-config:/app/napcat/config
      - napcat-qq:/app/.config/QQ
    logging: *bounded

volumes:
  bot:
  napcat-config:
  napcat-qq:
