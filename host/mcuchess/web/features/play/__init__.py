"""The screens of the Play section."""
