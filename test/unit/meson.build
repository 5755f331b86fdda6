foreach folder : ['proto', 'sdk', 'config', 'llm', 'plugin', 'rules', 'kit', 'adapters', 'cli']
  subdir(folder)
endforeach
