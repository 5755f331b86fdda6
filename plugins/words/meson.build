# What the five default plugins share. Each builds its rules, which need no host, as a library of
# their own for the unit tests.
words_include = include_directories('..')

words = declare_dependency(
  link_with: static_library(
    'words',
    'pattern.c',
    'words.c',
    include_directories: words_include,
    dependencies: [proto, pcre2, utf8proc],
  ),
  include_directories: words_include,
  dependencies: proto,
)

rule_libraries = []
