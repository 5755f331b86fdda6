subdir('c')
