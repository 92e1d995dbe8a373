"""An institution split into parts, or set among its peers: how the parts compare, and what that says of the whole."""
