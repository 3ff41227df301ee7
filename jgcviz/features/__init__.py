"""Descriptors of images and text, and the preparation of views."""
