load_from:
  - python_module:
      module_name: tajo_pipelines.definitions
      location_name: tajo
