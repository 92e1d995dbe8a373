"""What a user can say: an institution, levers, assumptions, and the files and links that hold them."""
