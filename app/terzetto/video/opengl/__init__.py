"""The OpenGL 3.3 back end. It runs the same shader bodies as Vulkan."""
