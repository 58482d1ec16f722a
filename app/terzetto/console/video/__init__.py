"""The display: the list that says what each line shows, and VRAM's page-copy port."""
