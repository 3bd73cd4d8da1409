"""What the user configures: tajo.yaml and the environment."""
