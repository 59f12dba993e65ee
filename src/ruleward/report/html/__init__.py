"""`index.html`: one page that holds its own data, style and script, and loads nothing."""
