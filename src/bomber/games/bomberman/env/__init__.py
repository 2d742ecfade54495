"""What `bomber.envs.bomberman` offers."""
