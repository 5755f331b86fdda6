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
