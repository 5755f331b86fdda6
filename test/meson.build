subdir('unit')
subdir('scenario')
subdir('e2e')
subdir('fuzz')
