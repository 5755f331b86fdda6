subdir('c')

executable('terse', 'examples/c/terse.c', dependencies: libndfc_shared)
executable('template', 'templates/c/plugin.c', dependencies: libndfc_shared)

# `ndfc-host plugin new` copies from these.
foreach folder : ['node', 'python', 'templates']
  install_subdir(
    folder,
    install_dir: data_dir / 'sdk',
    exclude_directories: ['ndfc/__pycache__', 'ndfc/testing/__pycache__', 'node_modules'],
  )
endforeach
