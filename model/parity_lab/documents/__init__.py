"""Every feature's results together: as slides, a brief, a workbook, charts or tables."""
