"""Readers that turn one kind of sheet, descriptor or wrapper into stored tracks."""
