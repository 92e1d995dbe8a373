"""What stands between a browser and Streamlit: the served page, the visitor's tab, and Streamlit's internals."""
