"""The web server: the JSON API, the pages, and who may use them."""
