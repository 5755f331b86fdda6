foreach folder : ['proto', 'sdk', 'config', 'store', 'llm', 'plugin', 'rules', 'kit', 'adapters', 'cli']
  subdir(folder)
endforeach
