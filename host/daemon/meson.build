shell_sources += files('chat_methods.c', 'daemon.c', 'lock.c', 'requests.c', 'settings.c')
