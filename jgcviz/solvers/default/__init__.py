"""The default model: JGC-MFME, a kernel and trees, each counting as far as the labels show."""
