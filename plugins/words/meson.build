# What the plugins that read or write words share. Rules that need no host are built as a library
# of their own, for the unit tests.
words = declare_dependency(
  link_with: static_library(
    'words',
    'filler.c',
    'naming.c',
    'pattern.c',
    'timeline.c',
    'words.c',
    dependencies: [proto, pcre2, utf8proc],
  ),
  dependencies: proto,
)

rule_libraries = []
