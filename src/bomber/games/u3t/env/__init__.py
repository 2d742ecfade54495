"""What `bomber.envs.u3t` offers."""
