"""The WebGL2 export: an effect's data, the player that runs it, and the pages that show it."""
