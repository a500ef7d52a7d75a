"""Collections: create, attach, write and rebuild them."""
