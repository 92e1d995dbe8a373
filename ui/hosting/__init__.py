"""What stands between a browser and Streamlit: the served page, its files, the site's address and the visitor's tab."""
