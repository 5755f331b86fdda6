test(
  'card',
  executable('test-card', 'test_card.c', dependencies: [core, test_support]),
  suite: 'unit',
  timeout: 300,
)
