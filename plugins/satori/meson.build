# What reads and writes the protocol, with no socket in it.
satori_protocol = declare_dependency(dependencies: [kit_http, kit_markdown])
