"""The Streamlit side of the app: controls, layout and each visitor's state."""
