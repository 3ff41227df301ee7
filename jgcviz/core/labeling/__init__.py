"""Actions, the queue and who holds which sample, and the labels that deserve a second look."""
