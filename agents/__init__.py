"""Whatever picks an action: scripted, searching, solved or trained."""
