"""What a bug report needs to say about this computer. It needs no display, and changes nothing."""
