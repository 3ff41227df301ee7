"""What is shown of samples, graphs and the model. Nothing here changes the project."""
