"""What the slides, the brief and the workbook say. Each of them only lays it out."""
