# What reads and writes the protocol, with no socket in it.
discord_protocol = declare_dependency(dependencies: [kit_http, kit_markdown])
