install_data('ndfc.ini', install_dir: data_dir)
install_subdir('prompts', install_dir: data_dir)
install_subdir(
  '../docs',
  install_dir: get_option('datadir') / 'doc/ndfc-host',
  strip_directory: true,
)

subdir('packaging')
