foreach folder : ['proto', 'sdk', 'config', 'card', 'store', 'speech', 'llm', 'net', 'plugin', 'rules', 'kit', 'adapters', 'cli']
  subdir(folder)
endforeach

test('layers', python, args: files('test_layers.py'), suite: 'unit')
