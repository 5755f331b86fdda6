test('wire', executable('wire_test', 'wire_test.c', dependencies: [wire, criterion]), timeout: 300)
