install_data(
  'completion.bash',
  rename: 'ndfc-host',
  install_dir: get_option('datadir') / 'bash-completion/completions',
)
install_data(
  'completion.zsh',
  rename: '_ndfc-host',
  install_dir: get_option('datadir') / 'zsh/site-functions',
)

# systemd looks in share/systemd/user below /usr, /usr/local and ~/.local alike.
configure_file(
  input: 'ndfc-host.service.in',
  output: 'ndfc-host.service',
  configuration: {'bindir': get_option('prefix') / get_option('bindir')},
  install_dir: get_option('datadir') / 'systemd/user',
)

# Its commands and flags come from the program's own --help.
if meson.can_run_host_binaries()
  custom_target(
    input: ['make_man.py', 'ndfc-host.1.in'],
    output: 'ndfc-host.1',
    command: [python, '@INPUT0@', host_program, '@INPUT1@'],
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
endif
