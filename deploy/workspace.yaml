load_from:
  - grpc_server:
      host: code
      port: 4000
      location_name: tajo
