"""The experiments of the JGC-MFME and ReLISH papers."""
