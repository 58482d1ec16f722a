"""The Vulkan 1.0 back end. Importing any module here loads the system's Vulkan loader."""
