"""The WebGL2 export: an effect's data, the player that runs it, and the pages round them."""
