foreach folder : ['proto', 'sdk', 'config', 'llm', 'plugin', 'rules', 'kit', 'adapters']
  subdir(folder)
endforeach
