subdir('c')

executable('terse', 'examples/c/terse.c', dependencies: libndfc_shared)
