"""Views from pretrained models. They need the optional extra ``encoders``."""
