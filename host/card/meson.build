core_sources += files('card.c', 'macros.c', 'png.c', 'prompt.c')
shell_sources += files('import.c')
