"""An institution broken down by division, site or crossed group, or set among its peers."""
